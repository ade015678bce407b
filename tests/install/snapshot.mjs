import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { capture } from "../../scripts/lib/programs.mjs";
import { root } from "../../scripts/lib/project.mjs";

/** A folder outside the checkout, removed when the file's tests end. */
export const scratch = mkdtempSync(path.join(tmpdir(), "peerhint-install-"));
after(() => rmSync(scratch, { recursive: true }));

/**
 * Commits the working tree to a new repository, so that a release can be checked before it is committed.
 *
 * @returns {string} the repository's file: URL
 */
export function snapshot() {
  const cwd = path.join(scratch, "repository");
  const files = capture("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  for (const file of files.filter((name) => name && existsSync(path.join(root, name)))) {
    cpSync(path.join(root, file), path.join(cwd, file));
  }
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  capture("git", ["init"], { cwd });
  capture("git", ["add", "."], { cwd });
  capture("git", [...identity, "commit", "--no-gpg-sign", "--message", "Snapshot"], { cwd });
  return pathToFileURL(cwd).href;
}
