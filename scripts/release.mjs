// Rebuilds pkg/ and checks that the package and the crate install and work outside the checkout. It publishes nothing.
//
//   npm run release              all the steps
//   npm run release -- check     only whether pkg/ was built from the present sources
import { cpSync, rmSync } from "node:fs";
import { checkInputs, hashInputs, recordInputs } from "./lib/inputs.mjs";
import { runNodeTests } from "./lib/node-tests.mjs";
import { buildPackage } from "./lib/package.mjs";
import { committedPackage, scratchPackage } from "./lib/project.mjs";
import { setUpChromium, setUpPackages, setUpRust } from "./lib/setup.mjs";
import { runSteps } from "./lib/steps.mjs";

/** With nothing cached, `cargo install` compiles every dependency. */
const CARGO_TIMEOUT_MS = 60 * 60 * 1000;

const steps = {
  async build() {
    // Hashed first, so that an edit made during the build fails the check.
    const inputs = hashInputs();
    // Built aside, so that a failure leaves pkg/ as it was.
    await buildPackage(scratchPackage);
    recordInputs(scratchPackage, inputs);
    rmSync(committedPackage, { recursive: true, force: true });
    cpSync(scratchPackage, committedPackage, { recursive: true });
  },
  check: () => checkInputs(committedPackage),
  async npm() {
    setUpPackages();
    await setUpChromium();
    runNodeTests(["tests/install/npm.test.mjs"]);
  },
  cargo() {
    setUpRust();
    runNodeTests(["tests/install/cargo.test.mjs"], CARGO_TIMEOUT_MS);
  },
};

await runSteps(steps, process.argv.slice(2), { needs: { check: "build", npm: "check" } });
