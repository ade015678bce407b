// The crate installs, and its command works with no file beside it. `npm run release` runs this.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { capture } from "../../scripts/lib/programs.mjs";
import { version } from "../../scripts/lib/project.mjs";
import { targetDir } from "../../scripts/lib/setup.mjs";
import { scratch, snapshot } from "./snapshot.mjs";

function assertInstalls(name, source) {
  const prefix = path.join(scratch, name);
  capture("cargo", ["install", "--locked", "--target-dir", targetDir, "--root", prefix, ...source], { cwd: scratch });
  const peerhint = (...args) => capture(path.join(prefix, "bin", "peerhint"), args, { cwd: scratch });
  assert.equal(peerhint("--version").trim(), `peerhint ${version}`);
  const { labels } = JSON.parse(peerhint("check", "The tests are missing and the build does not work.", "--json"));
  assert.equal(labels.problem.verdict, "yes");
}

test("`cargo package` makes a crate that holds no web files and installs", () => {
  const files = capture("cargo", ["package", "--allow-dirty", "--list"]).split("\n");
  assert.deepEqual(
    files.filter((file) => /^(pkg|www|node_modules)\//.test(file)),
    [],
  );
  // Installing the archive verifies it, without the second build of every dependency that cargo's own check would make.
  capture("cargo", ["package", "--allow-dirty", "--locked", "--no-verify", "--target-dir", targetDir]);
  capture("tar", ["-xzf", path.join(targetDir, "package", `peerhint-${version}.crate`)], { cwd: scratch });
  assertInstalls("from-crate", ["--path", `peerhint-${version}`]);
});

test("`cargo install --git` installs", () => {
  assertInstalls("from-git", ["--git", snapshot(), "peerhint"]);
});
