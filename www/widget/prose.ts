// Gets the prose out of a field: markup and code are not judged. What the prose says is the model's business.

const NOT_PROSE =
  "pre, script, style, template, svg, math, iframe, object, video, audio, [hidden], [data-mce-bogus=all]";
const BLOCK = /^(br|hr|p|div|li|ul|ol|dl|dt|dd|h[1-6]|blockquote|table|tr|td|th|caption|figure|figcaption|section)$/;
/** A Markdown code block. One that is still being typed runs to the end. */
const FENCED_CODE = /^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})[^]*?(?:^ {0,3}\1[`~]*[ \t]*$|(?![^]))/gm;
/** What a rich editor leaves in its textarea before it starts and after it is removed. */
const EDITOR_HTML = /^\s*<(p|div|ul|ol|h[1-6]|pre|blockquote|table)[\s>][^]*<\/\w+>\s*$/i;

export function proseOfText(value: string): string {
  // A parsed document is inert: it runs no scripts and loads no images.
  if (EDITOR_HTML.test(value)) return proseOfElement(new DOMParser().parseFromString(value, "text/html").body);
  return value.replace(FENCED_CODE, "");
}

export function proseOfElement(editable: Element): string {
  // Line breaks end sentences, so those that only lay out the HTML source must not count.
  const keepsLines = /^(pre|break-spaces)/.test(getComputedStyle(editable).whiteSpace);

  // Nodes of an editor's iframe fail `instanceof`, so they are told apart by type.
  function textOf(node: Node): string {
    if (node.nodeType === Node.TEXT_NODE)
      return (node as Text).data.replace(keepsLines ? /\u00a0/g : /[ \t\r\n\u00a0]+/g, " ");
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    const element = node as Element;
    const edge = BLOCK.test(element.localName) || element.localName === "pre" ? "\n" : "";
    // A lone name in `code` is a word of its sentence. Anything longer is a program.
    const isCode = element.localName === "code" && /\S\s+\S/.test(element.textContent);
    if (isCode || element.matches(NOT_PROSE)) return edge;
    return edge + [...element.childNodes].map(textOf).join("") + edge;
  }

  // TinyMCE parks the caret on U+FEFF, and other editors on U+200B.
  const text = [...editable.childNodes].map(textOf).join("");
  return text
    .replace(/[\ufeff\u200b]/g, "")
    .replace(FENCED_CODE, "")
    .trim();
}
