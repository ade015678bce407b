import { keepOffline } from "../site/offline.js";
import { startDemo } from "./demo.js";

startDemo();
keepOffline();
