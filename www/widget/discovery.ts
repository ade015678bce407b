// Decides which elements of the page get hints.
import type { Context } from "./context.js";
import { isEditable } from "./editor.js";
import { all, byId } from "./rating.js";

const MUTED = '[data-peerhint="off"]';

/** The attributes whose change can make or unmake a field. */
export const WATCHED_ATTRIBUTES = ["id", "for", "muted", "contenteditable", "data-peerhint"];

/**
 * The fields that should have a hint, in page order, each with the `<peer-hint>` that the page placed for it.
 *
 * @param made  the hints that the widget made itself
 */
export function findFields({ root, settings }: Context, made: Set<Element>): [HTMLElement, HTMLElement | undefined][] {
  const found = new Map<HTMLElement, HTMLElement | undefined>();
  for (const field of settings.fields ? all(root, settings.fields) : []) found.set(field, undefined);
  for (const hint of all(root, "peer-hint[for]")) {
    const field = made.has(hint) ? null : byId(hint, hint.getAttribute("for") ?? "");
    if (field && !found.get(field)) found.set(field, hint);
  }

  const muted = settings.mute ? `${MUTED}, ${settings.mute}` : MUTED;
  return [...found]
    .filter(([field, hint]) => isEditable(field) && !field.closest(muted) && !hint?.hasAttribute("muted"))
    .sort(([a], [b]) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
}

/** The fields that have a hint. It is kept on the window so that a second copy of the script leaves them alone. */
export function claimedFields(): WeakSet<Element> {
  const shared = globalThis as Record<symbol, WeakSet<Element> | undefined>;
  return (shared[Symbol.for("peerhint.fields")] ??= new WeakSet());
}

/** The element that holds the review that a field is part of. */
export function reviewOf(field: HTMLElement, { root, settings }: Context): ParentNode {
  const { review } = settings.host ?? {};
  return (review ? field.closest(review) : null) ?? field.closest("form") ?? root;
}
