import { element } from "../site/elements.js";

/** An element of page.html. */
export const byId = (id: string): HTMLElement => element(`#${id}`, HTMLElement);

/** Strings become text nodes, so a student's words can never be markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Points a link at a file in memory, or hides it, and releases the file that it held before. */
export function offer(link: HTMLAnchorElement, file: Blob | undefined): void {
  URL.revokeObjectURL(link.href);
  link.hidden = !file;
  link.href = file ? URL.createObjectURL(file) : "";
}
