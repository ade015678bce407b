// The ways in which a file reaches the page.
import { element } from "../site/elements.js";
import { byId } from "./dom.js";

const EXAMPLE = "class-export.csv";

export function listenForFiles(take: (files: File[]) => void, fail: (message: string) => void): void {
  const input = element("#files", HTMLInputElement);
  byId("choose").onclick = () => input.click();
  input.onchange = () => {
    take([...(input.files ?? [])]);
    // Otherwise choosing the same file again, after correcting it, would fire no event.
    input.value = "";
  };

  byId("example").onclick = () => {
    example().then(
      (file) => take([file]),
      (error: unknown) => fail(`Could not load the example (${String(error)}).`),
    );
  };

  // The whole page takes a drop: a near miss would make the browser leave it, and lose the tags.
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

async function example(): Promise<File> {
  const response = await fetch(EXAMPLE);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return new File([await response.blob()], EXAMPLE);
}
