/** Has a button copy an element's text, and says in `status` how that went. */
export function copyOnClick(button: HTMLElement, source: HTMLElement, status: HTMLElement): void {
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(source.textContent);
      status.textContent = "Copied.";
    } catch {
      // There is no clipboard over plain HTTP, and elsewhere the browser may refuse it.
      getSelection()?.selectAllChildren(source);
      status.textContent = "Selected. Press Ctrl+C, or ⌘C on a Mac, to copy it.";
    }
  }
  button.addEventListener("click", () => void copy());
  // "Copied" is no longer true of a text that has changed.
  new MutationObserver(() => status.replaceChildren()).observe(source, { childList: true });
}
