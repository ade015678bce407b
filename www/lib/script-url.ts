// Stands in for `import.meta.url` in classic scripts. `currentScript` is set only while the script first runs.
const script = document.currentScript;

/** An inline script has no URL of its own, so its files are looked for beside the page. */
export const scriptUrl = (script instanceof HTMLScriptElement && script.src) || document.baseURI;
