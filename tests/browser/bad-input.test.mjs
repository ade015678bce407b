// Awkward text and damaged model files, on both engines.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { assertClose, assertFailure, useChromium } from "./support/api.mjs";
import { pkg } from "./support/index.mjs";

const open = useChromium({ webgpu: true });

const CRITICAL = "The tests are missing and the build does not work.";

for (const engine of ["cpu", "webgpu"]) {
  for (const model of ["han", "svm", "/fixtures/format-1/encoder.phm"]) {
    describe(`${path.basename(model, ".phm")} on ${engine}`, () => {
      const options = { model, engine };

      test("empty and white-space text mentions no problem", async (t) => {
        const { run } = await open(t);
        const analyses = await run(async ({ load }, options) => {
          const detector = await load(options);
          const texts = ["", " ", "\n\t\r\n", "\u00a0\u3000"];
          return [...(await Promise.all(texts.map(detector.analyze))), ...(await detector.analyzeAll(texts))];
        }, options);
        assert.equal(analyses.length, 8);
        for (const { labels, content, sentences } of analyses) {
          assert.deepEqual([labels.problem.verdict, content, sentences], ["no", "empty", []]);
        }
      });

      test("offsets stay right in UTF-16 after emoji, lone surrogates and other scripts", async (t) => {
        const { run } = await open(t);
        const results = await run(
          async ({ load }, { options, last }) => {
            const detector = await load(options);
            const starts = [
              "👍🏽 👨‍👩‍👧",
              "a\ud83d b",
              "\udc4d\ud83d x",
              "报告很好",
              "مرحبا",
              "e\u0301 İ ß ﬁ",
              "\ufeffa\0b",
              "𝐀𝐁𝐂",
            ];
            const texts = starts.map((start) => `${start}\n${last}`);
            const analyses = [
              ...(await Promise.all(texts.map(detector.analyze))),
              ...(await detector.analyzeAll(texts)),
            ];
            return analyses.map(({ labels, sentences }, index) => ({
              probability: labels.problem.probability,
              sentence: texts[index % texts.length].slice(sentences.at(-1).start, sentences.at(-1).end),
            }));
          },
          { options, last: CRITICAL },
        );
        for (const { probability, sentence } of results) {
          assert.equal(sentence, CRITICAL);
          assert.ok(probability >= 0 && probability <= 1);
        }
      });

      test("one huge sentence among thousands of one-word lines is read to its end in bounded memory", async (t) => {
        const { run } = await open(t);
        const result = await run(async ({ load, watchWasm }, options) => {
          const { memories } = watchWasm();
          const detector = await load(options);
          const lines = Array.from({ length: 2000 }, (_, n) => ["design", "tests", "missing", "good"][n % 4]);
          const huge = "the design and ".repeat(700) + "more";
          const text = lines.toSpliced(1500, 0, huge).join("\n");
          const { sentences, labels } = await detector.analyze(text);
          const batch = await detector.analyzeAll(lines.slice(1400, 1600).toSpliced(100, 0, huge));
          const alone = await (await load({ ...options, engine: "cpu" })).analyzeAll([lines[1499], huge, lines[1500]]);
          const problem = (analyses) => analyses.map(({ labels }) => labels.problem.probability);
          return {
            probability: labels.problem.probability,
            unread: text.length - sentences.at(-1).end,
            hugeIsWhole: sentences.some(({ end }) => end === text.indexOf(huge) + huge.length),
            count: batch.length,
            together: problem(batch.slice(99, 102)),
            alone: problem(alone),
            megabytes: Math.max(...memories.map((memory) => memory.deref()?.buffer.byteLength ?? 0)) / 2 ** 20,
          };
        }, options);
        assert.ok(result.probability >= 0 && result.probability <= 1);
        assert.deepEqual([result.unread, result.hugeIsWhole, result.count], [0, true, 201]);
        assertClose(result.together, result.alone);
        // Padding every line to the huge sentence's length would take gigabytes.
        assert.ok(result.megabytes < 256, `${result.megabytes} MB`);
      });
    });
  }

  test(`on ${engine}, text at the limit is read whole, and longer text is refused`, async (t) => {
    // A software adapter needs minutes to run a HAN over this much text.
    const model = engine === "cpu" ? "han" : "svm";
    const { run } = await open(t);
    const result = await run(
      async ({ load, failure }, { options, last }) => {
        const { analyze, analyzeAll, maxLength } = await load(options);
        const atLimit = `\n${last}`.padStart(maxLength, "The report is clear. ");
        const { sentences, labels } = await analyze(atLimit);
        const withoutLast = await analyze(atLimit.slice(0, -last.length));
        return {
          maxLength,
          last: atLimit.slice(sentences.at(-1).start, sentences.at(-1).end),
          rise: labels.problem.probability - withoutLast.labels.problem.probability,
          problem: sentences.at(-1).labels.problem.verdict,
          // The limit counts characters, and each of these is two UTF-16 units.
          emojiEnd: (await analyze(`${"👍".repeat(maxLength - 3)} ok`)).sentences.at(-1).end,
          one: await failure(analyze(`${atLimit}.`)),
          inBatch: await failure(analyzeAll([last, "x".repeat(100_000_000)])),
          afterwards: (await analyze(last)).labels.problem.verdict,
        };
      },
      { options: { engine, model }, last: CRITICAL },
    );
    assert.ok(result.maxLength >= 100_000);
    assert.deepEqual([result.last, result.afterwards], [CRITICAL, "yes"]);
    assert.ok(result.rise > 0, "the last sentence did not reach the model");
    // One sentence among thousands can carry the HAN's verdict, but not a bag of words'.
    if (model === "han") assert.equal(result.problem, "yes");
    assert.equal(result.emojiEnd, 2 * result.maxLength - 3);
    assertFailure(result.one, "too-long", new RegExp(`limit of ${result.maxLength} characters`));
    assertFailure(result.inBatch, "too-long", /index 1/);
  });

  test(`on ${engine}, a damaged model file is refused with the cause, and a sound one then loads`, async (t) => {
    const files = damagedModels(readFileSync(path.join(pkg, "models/han.phm")));
    const routes = Object.fromEntries(files.map(([name, bytes]) => [`/${name}.phm`, bytes]));
    const { run } = await open(t, { routes });
    for (const [name, , cause] of files) {
      const error = await run(({ load, failure }, options) => failure(load(options)), {
        model: `/${name}.phm`,
        engine,
      });
      assertFailure(error, "bad-model", new RegExp(`/${name}\\.phm`), cause);
    }
    assert.equal(await run(async ({ load }, engine) => (await load({ engine })).method, engine), "han");
  });
}

/** Each is a name, the file, and what its message must say. docs/model-file.md has the layout. */
function damagedModels(sound) {
  const edited = (from, to) => Buffer.from(sound.toString("latin1").replace(from, to), "latin1");
  const hugeHeader = Buffer.from(sound);
  hugeHeader.writeBigUInt64LE(2n ** 40n);
  const flipped = Buffer.from(sound);
  flipped[flipped.length - 100] ^= 1;
  return [
    ["nothing", Buffer.alloc(0), /it is empty/],
    ["spreadsheet", Buffer.from("text,problem\nFine.,0\n"), /not a peerhint model/],
    ["half", sound.subarray(0, sound.length >> 1), /truncated/],
    ["start", sound.subarray(0, 40), /truncated/],
    ["future", edited(/(?<=format\\":)\d/, "9"), /newer format 9.*Upgrade/],
    ["huge-header", hugeHeader, /damaged/],
    ["one-bit", flipped, /checksum/],
  ];
}
