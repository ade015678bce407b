// Texts for timing `analyze`, which caches sentences. No sentence, as peerhint splits them, comes twice.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { comments, novelty, resize, spread, wordCount } from "./comments.mjs";

/** Comments that are kept back for warming up, and how many texts are made of them: more than the cache holds. */
const [WARM_UP, WARM_UP_TEXTS] = [20, 5000];

/** @returns {Promise<{ text: string, sentences: string[] }[]>} the comments that repeat no earlier sentence */
function unseen(bench) {
  return bench.once("unseen", async () => {
    const texts = spread(comments(bench), bench.size(6000, 500)).map(({ text }) => text);
    const { load } = await import(pathToFileURL(path.join(bench.pkg, "index.js")));
    const detector = await load({ engine: "cpu" });
    const analyses = await detector.analyzeAll(texts);
    detector.dispose();
    const isNew = novelty();
    const fresh = texts
      .map((text, at) => ({ text, sentences: analyses[at].sentences.map(({ start, end }) => text.slice(start, end)) }))
      .filter(({ sentences }) => sentences.length > 0 && sentences.every(isNew));
    if (fresh.length <= WARM_UP) throw new Error(`There must be more than ${WARM_UP} distinct comments.`);
    return fresh;
  });
}

export async function warmUpComments(bench) {
  return resize((await unseen(bench)).slice(0, WARM_UP), WARM_UP_TEXTS).map(({ text }) => text);
}

/** At most `size` comments, as they were written. */
export async function newComments(bench, size) {
  return spread((await unseen(bench)).slice(WARM_UP), size).map(({ text }) => text);
}

/**
 * At most `size` comments of `words` words, made of the same sentences as the others, so for a detector of their own.
 * Each stops within its last sentence, as it would while someone types.
 */
export async function longComments(bench, size, words) {
  const made = [];
  let text = "";
  for (const sentence of (await unseen(bench)).slice(WARM_UP).flatMap(({ sentences }) => sentences)) {
    text += /[.!?]$/.test(sentence) ? `${sentence} ` : `${sentence}. `;
    if (wordCount(text) < words) continue;
    const cut = text.match(/\S+/g).slice(0, words).join(" ");
    made.push(cut.replace(/\P{L}+$/u, ""));
    text = "";
    if (made.length === size) break;
  }
  if (made.length === 0) throw new Error(`There are too few distinct sentences to make a comment of ${words} words.`);
  return made;
}
