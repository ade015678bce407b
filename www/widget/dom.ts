// Small builders. Text only ever enters the page as text nodes, never as markup.

export type Child = Node | string | false | undefined;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  fill(element, ...children);
  return element;
}

export function fill(parent: ParentNode, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Sets or removes an attribute, and leaves the page's mutation observers in peace if it is right already. */
export function setAttribute(element: Element, name: string, value: string | null | undefined): void {
  if (value == null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/** Calls `draw` only for a value that differs from the last, so nothing flickers and focus stays where it is. */
export function whenChanged<Value>(draw: (value: Value) => void): (value: Value) => void {
  let last: string | undefined;
  return (value) => {
    const next = JSON.stringify(value);
    if (next !== last) draw(value);
    last = next;
  };
}

/** Strokes on a 16 by 16 grid. Each label has a shape of its own, so colour is never the only sign. */
const ICONS = new Map([
  ["problem", "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3 14 14"],
  ["suggestion", "M6 11.5c0-2-2.3-2.6-2.3-5.4a4.3 4.3 0 0 1 8.6 0c0 2.8-2.3 3.4-2.3 5.4zM6.6 14.2h2.8"],
  ["praise", "M8 13.5S2 10.2 2 6.1a3.1 3.1 0 0 1 6-1.1 3.1 3.1 0 0 1 6 1.1c0 4.1-6 7.4-6 7.4"],
  ["harsh", "M2.5 3h11v8h-6l-3 2.5V11h-2zM5.5 7h5"],
  ["step", "M2.5 8h10.5M9 4l4 4-4 4"],
  ["note", "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5V11M8 5v.01"],
  ["copies", "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8"],
  ["dismiss", "M4 4l8 8M12 4l-8 8"],
]);
const TICK = "M3 8.5 6.5 12 13 4.5";

export function icon(name: string): SVGElement {
  const create = (tag: string): SVGElement => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = create("svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(create("path")).setAttribute("d", ICONS.get(name) ?? TICK);
  return svg;
}

/** Gives an element its label's colour. */
export function toned<Toned extends HTMLElement>(label: string, element: Toned): Toned {
  element.dataset.label = label;
  return element;
}

export function chip({ label, text }: { label: string; text: Child }): HTMLElement {
  return toned(label, h("span", "chip", icon(label), text));
}
