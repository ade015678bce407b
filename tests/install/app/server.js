// Prints what importing the package does to a server: the URLs that it fetches and the globals that it adds.
const effects = [];
globalThis.fetch = (url) => effects.push(String(url));
const globals = new Set(Reflect.ownKeys(globalThis));

await import("peerhint");
await import("peerhint/widget");

effects.push(
  ...Reflect.ownKeys(globalThis)
    .filter((key) => !globals.has(key))
    .map(String),
);
console.log(JSON.stringify(effects));
