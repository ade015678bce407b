import { byId, element } from "./elements.js";

/** Hands over the files that are dropped on the page, or picked with its `#choose` button and `#files` input. */
export function onFiles(take: (files: File[]) => void): void {
  const input = element("#files", HTMLInputElement);
  byId("choose").onclick = () => input.click();
  input.onchange = () => {
    take([...(input.files ?? [])]);
    // Otherwise choosing the same file again, after correcting it, would fire no event.
    input.value = "";
  };

  // The whole page takes a drop: a near miss would make the browser leave it, and lose the work on it.
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dragging");
    take([...(event.dataTransfer?.files ?? [])]);
  });
}
