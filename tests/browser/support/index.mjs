export { launch, newPage } from "./browser.mjs";
export { fixtures, pkg, root } from "./paths.mjs";
export { CORS, serve } from "./server.mjs";
