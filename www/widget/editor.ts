// Finds where a field is being edited just now, and reads it. Nothing here writes to an editor.
import { proseOfElement, proseOfText } from "./prose.js";
import { byId } from "./rating.js";

export interface Surface {
  /** The element that takes the keystrokes. */
  input: HTMLElement;
  /** The editor's outermost element on the page. */
  frame: HTMLElement;
}

function isPlain(element: HTMLElement): element is HTMLTextAreaElement | HTMLInputElement {
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && element.type === "text");
}

export function isEditable(field: HTMLElement): boolean {
  return isPlain(field) || field.isContentEditable || surfaceOf(field).input !== field;
}

/** Rich editors are found by their markup, not their API, which may load later or be bundled out of reach. */
export function surfaceOf(field: HTMLElement): Surface {
  const iframe = byId(field, `${field.id}_ifr`);
  const tinyMce = iframe?.closest<HTMLElement>(".tox-tinymce");
  // `editor.hide()` hands back to the textarea.
  if (iframe instanceof HTMLIFrameElement && tinyMce && tinyMce.style.display !== "none") {
    // Until the iframe has loaded, and TinyMCE has made it editable, the text is still in the textarea.
    const body = iframe.contentDocument?.querySelector<HTMLElement>("body.mce-content-body[contenteditable]");
    return { input: body ?? field, frame: tinyMce };
  }
  const atto = field.id ? byId(field, `${field.id}editable`) : null;
  if (atto) return { input: atto, frame: atto.closest<HTMLElement>(".editor_atto_wrap") ?? atto };
  return { input: field, frame: field };
}

/** Gives an input's prose, and works it out again only after a change. */
export function reader(input: HTMLElement, signal: AbortSignal): () => string {
  let prose: string | undefined;
  if (isPlain(input)) {
    let value: string | undefined;
    return () => {
      if (value !== input.value) prose = undefined;
      value = input.value;
      return (prose ??= proseOfText(value));
    };
  }
  const observer = new MutationObserver(() => (prose = undefined));
  observer.observe(input, { childList: true, characterData: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
  return () => {
    if (observer.takeRecords().length > 0) prose = undefined;
    return (prose ??= proseOfElement(input));
  };
}

export function focus({ input, frame }: Surface): void {
  frame.scrollIntoView({ block: "center" });
  // Firefox does not move focus into an iframe unless its window is asked first.
  input.ownerDocument.defaultView?.focus();
  input.focus({ preventScroll: true });
}
