// Run by webpack.config.js, in Node: turns a page's folder into files of the static site.
//
//   www/NAME/page.html    <title> and <meta> tags, then <main>   ->  NAME.html, inside shell.html (the demo is index.html)
//   www/NAME/page.css     follows site.css                       ->  NAME.css
//   www/NAME/main.ts      calls keepOffline()                    ->  NAME.js
//
// Markup between <!-- site --> and <!-- /site --> is left out of the single-file demo.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import webpack from "webpack";
import { root, version } from "../../scripts/lib/project.mjs";

const read = (file) => readFileSync(path.join(root, "www", file), "utf8");
const htmlFile = (name) => (name === "demo" ? "index.html" : `${name}.html`);
const stylesOf = (name) => `${read("site/site.css")}\n${read(`${name}/page.css`)}`;

/** The files that a page is made of, relative to the site. */
export const filesOfPage = (name) => [htmlFile(name), `${name}.css`, `${name}.js`];

function inShell(name, slots) {
  const [head, main] = read(`${name}/page.html`).split(/^(?=<main)/m);
  const values = { head: head.trim(), main: main.trim(), version, ...slots };
  const link = `<a href="${htmlFile(name)}"`;
  return read("site/shell.html")
    .replace(link, `${link} aria-current="page"`)
    .replace(/\{\{(\w+)\}\}/g, (_, slot) => values[slot]);
}

/** A webpack plugin that adds the files that `make(compilation)` returns, by name, once the scripts are minified. */
export function emitting(make) {
  return (compiler) =>
    compiler.hooks.thisCompilation.tap("site", (compilation) => {
      const stage = webpack.Compilation.PROCESS_ASSETS_STAGE_SUMMARIZE;
      compilation.hooks.processAssets.tap({ name: "site", stage }, () => {
        for (const [file, text] of Object.entries(make(compilation))) {
          // Marked so that no minifier changes what a policy's hashes were taken of.
          compilation.emitAsset(file, new webpack.sources.RawSource(text), { minimized: true });
        }
      });
    });
}

/** The plugin that writes a page's HTML and CSS. Every address is relative, so the site works under any path. */
export function pageFiles(name) {
  const [html, css, js] = filesOfPage(name);
  const slots = { styles: `<link rel="stylesheet" href="${css}">`, scripts: `<script src="${js}"></script>` };
  return emitting(() => ({
    [html]: inShell(name, slots).replace(/^ *<!-- \/?site -->\n/gm, ""),
    [css]: stylesOf(name),
  }));
}

/**
 * The plugin that replaces its entry's script with one HTML file that holds a page, that script and some binary files.
 *
 * @param {string} name  the page's folder
 * @param {Record<string, string>} binaries  paths on disk, by their path in the package
 */
export function singleFile(name, binaries) {
  const allow = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const carry = ([file, source]) =>
    `<script type="application/gzip" data-file="${file}">${gzipSync(readFileSync(source)).toString("base64")}</script>`;

  return emitting((compilation) => {
    const script = `${compilation.name}.js`;
    // These two would end the element early, or keep it from ending. They occur only in strings and patterns.
    const js = String(compilation.getAsset(script).source.source()).replace(/<(?=\/script|!--)/gi, "\\x3C");
    compilation.deleteAsset(script);
    const css = stylesOf(name);
    const policy = `default-src 'none'; script-src ${allow(js)} 'wasm-unsafe-eval'; style-src ${allow(css)}; img-src data:; form-action 'none'`;
    const html = inShell(name, {
      styles: `<meta http-equiv="Content-Security-Policy" content="${policy}">\n<style>${css}</style>`,
      scripts: [...Object.entries(binaries).map(carry), `<script>${js}</script>`].join("\n"),
    });
    return { [`${compilation.name}.html`]: html.replace(/^ *<!-- site -->[^]*?<!-- \/site -->\n/gm, "") };
  });
}
