/** An element of the page's own markup. Its absence is a bug in that markup. */
export function element<Kind extends Element>(selector: string, kind: new () => Kind): Kind {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} that matches ${selector}.`);
  return found;
}

/** A form's text input or group of radios. Either has a `value` that can be read and set. */
export function control(form: HTMLFormElement, name: string): { value: string } {
  const found = form.elements.namedItem(name);
  if (!found || !("value" in found)) throw new Error(`The form has no control named ${name}.`);
  return found;
}

/** Leaves a text that is right already, or a live region would read it out again. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** An element of page.html. */
export const byId = (id: string): HTMLElement => element(`#${id}`, HTMLElement);

/** Strings become text nodes, so a student's words or a file's names can never be markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
