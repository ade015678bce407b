// The ways in which a file reaches the page.
import { byId } from "../site/elements.js";
import { onFiles } from "../site/files.js";

const EXAMPLE = "class-export.csv";

export function listenForFiles(take: (files: File[]) => void, fail: (message: string) => void): void {
  onFiles(take);
  byId("example").onclick = () => {
    example().then(
      (file) => take([file]),
      (error: unknown) => fail(`Could not load the example (${String(error)}).`),
    );
  };
}

async function example(): Promise<File> {
  const response = await fetch(EXAMPLE);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return new File([await response.blob()], EXAMPLE);
}
