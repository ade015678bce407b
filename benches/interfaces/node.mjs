// A process for one job of page/api.mjs, so that nothing is compiled or cached beforehand.
import { json } from "node:stream/consumers";
import { timeApi } from "../page/api.mjs";

console.log(JSON.stringify(await timeApi(await json(process.stdin))));
