// Serves the demo, to this machine only. It needs no Rust and no npm package.
//
//   npm start                        the committed pkg/, on port 8080 or PORT
//   npm start -- .build/pkg          another build
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { committedPackage } from "./lib/project.mjs";
import { contentType, readUnder } from "./lib/static.mjs";

const DEFAULT_PORT = 8080;

const folder = path.resolve(process.argv[2] ?? committedPackage);
if (!existsSync(path.join(folder, "index.html"))) {
  console.error(`${folder} holds no index.html. Build the package with \`npm run release -- build\`.`);
  process.exit(1);
}

const server = createServer(async (request, response) => {
  const [urlPath] = request.url.split("?");
  try {
    const body = await readUnder(folder, urlPath);
    if (body) response.writeHead(200, { "content-type": contentType(urlPath), "cache-control": "no-cache" }).end(body);
    else response.writeHead(404, { "content-type": "text/plain" }).end("Not found");
  } catch (error) {
    console.error(error.message);
    response.writeHead(500, { "content-type": "text/plain" }).end("The file could not be read");
  }
});

server.on("listening", () =>
  console.log(`The peerhint demo is at http://localhost:${server.address().port}/ (Ctrl+C stops it)`),
);
server.on("error", (error) => {
  if (error.code === "EADDRINUSE" && process.env.PORT === undefined) {
    server.listen(0, "127.0.0.1");
  } else {
    console.error(`Could not listen: ${error.message}. Set PORT to a free port.`);
    process.exitCode = 1;
  }
});
server.listen(Number(process.env.PORT ?? DEFAULT_PORT), "127.0.0.1");
