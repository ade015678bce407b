// Writes the code that an instructor pastes into a review page.

export interface Embed {
  /** The absolute URL of peerhint.js. */
  src: string;
  /** The tag's `data-` attributes, without that prefix. */
  data: Record<string, string>;
  /** CSS custom properties. The values come from colour inputs, so they need no escaping. */
  properties: Record<string, string>;
}

export function asHtml({ src, data, properties }: Embed): string {
  const attributes = Object.entries(data).map(([name, value]) => `\n  data-${name}=${quoted(value)}`);
  const tag = `<script defer src=${quoted(src)}${attributes.join("")}></script>`;
  const rules = Object.entries(properties).map(([name, value]) => `    ${name}: ${value};\n`);
  return rules.length > 0 ? `${tag}\n<style>\n  :root {\n${rules.join("")}  }\n</style>` : tag;
}

/** For a platform that takes a script file and no markup, as Canvas does. The block keeps its name out of the page. */
export function asJavaScript({ src, data, properties }: Embed): string {
  const lines = [
    'const tag = document.createElement("script");',
    `tag.src = ${literal(src)};`,
    ...Object.entries(data).map(([name, value]) => `tag.dataset.${name} = ${literal(value)};`),
    "document.head.append(tag);",
    ...Object.entries(properties).map(
      ([name, value]) => `document.documentElement.style.setProperty(${literal(name)}, ${literal(value)});`,
    ),
  ];
  return `{\n${lines.map((line) => `  ${line}\n`).join("")}}`;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** Single quotes keep JSON readable. HTML allows `<` in a value, but a server's template would act on `<%` or `<?`. */
function quoted(value: string): string {
  const quote = value.includes('"') ? "'" : '"';
  return quote + value.replace(new RegExp(`[&<>${quote}]`, "g"), (sign) => ENTITIES[sign] ?? sign) + quote;
}

/** Safe inside an inline `<script>` too. */
function literal(value: string): string {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}
