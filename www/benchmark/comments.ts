// Made-up comments. No sentence comes twice, so the HAN's cache of sentences never answers.

/** Sentences differ in common words, since a model may read all numbers, or all rare words, as one. */
const PARTS = [
  "The|I think the|Overall, the|To me the|In general the|However, the|Also, the|Right now the|At first the|I feel that the|It seems that the|As it stands, the",
  "design|code|test plan|diagram|example|explanation|summary|table|figure|description|argument|method|analysis|structure|writing|evidence|data|list|question|solution|approach|model|title|definition",
  "in the introduction|in the conclusion|in the first section|in the second section|in the last section|on the first page|on the last page|in the report|in the paper|in the video|in the document|in the project|in the new version|in the old version|at the start|at the end",
  "is clear|is well written|is very good|is easy to follow|is complete|works well|is useful|is missing|is wrong|is confusing|is too long|is too short|is hard to read|does not work|has several errors|is not explained|should be shorter|needs more detail|could be better organized|should be moved",
  ".| for a new reader.| in most places.| at this point.| in my opinion.| compared with the rest.| when you look at it closely.| as far as I can tell.| for this kind of assignment.| given what the instructions ask for.| if the goal is to explain the main idea.| for someone who has not seen the topic before.",
].map((part) => part.split("|"));

const SENTENCES = PARTS.reduce((count, part) => count * part.length, 1);
/** A prime that does not divide `SENTENCES`, so stepping by it visits each sentence once, in a mixed order. */
const STRIDE = 104_729;
/** Sentences in a comment, in turn. Most real comments are short. */
const LENGTHS = [1, 2, 1, 3, 2, 6, 1, 4];

/** Returns a function that gives that many new comments. */
export function commentWriter(): (count: number) => string[] {
  let sentences = 0;
  let comments = 0;

  function sentence(): string {
    if (sentences === SENTENCES) throw new Error("There are no new sentences left.");
    let rest = (sentences++ * STRIDE) % SENTENCES;
    const words = PARTS.map((part) => {
      const chosen = part[rest % part.length];
      rest = Math.floor(rest / part.length);
      return chosen;
    });
    return words.slice(0, -1).join(" ") + (words.at(-1) ?? "");
  }

  const comment = () => Array.from({ length: LENGTHS[comments++ % LENGTHS.length] ?? 1 }, sentence).join(" ");
  return (count) => Array.from({ length: count }, comment);
}
