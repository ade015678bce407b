/** Points a link at a file in memory, or hides it, and releases the file that it held before. */
export function offer(link: HTMLAnchorElement, file: Blob | undefined): void {
  URL.revokeObjectURL(link.href);
  link.hidden = !file;
  link.href = file ? URL.createObjectURL(file) : "";
}
