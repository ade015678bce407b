import type { Report } from "./report.js";

/** A text, or one for each plural form of the language. `{name}` stands for a value. An empty text says nothing. */
export type Message = string | (Partial<Record<Intl.LDMLPluralRule, string>> & { other: string });

export const defaultMessages = {
  lang: "en",

  // What the comment does.
  problem: "Points out a problem",
  suggestion: "Suggests a fix",
  praise: "Gives praise",
  harsh: "May sound harsh",

  // The one next step.
  "add-fix": "How could the author fix it? A suggestion would help.",
  "name-problem": "You gave a low score. What held the work back?",
  "be-specific": "Which part worked well, and why?",
  rephrase: "Try putting it more kindly, and keep it about the work.",

  // When there is little to say.
  idle: "Hints appear here as you write. They run on your device.",
  quiet: "No hints for this comment so far.",
  "not-english": "Hints only work for comments in English.",
  gibberish: "Hints could not make out this text.",
  "too-long": "This comment is too long for hints.",

  // Controls.
  why: "Why?",
  about: "Hints are automatic and can be wrong. You are the judge.",
  dismiss: "Hide hints for this comment",
  restore: "Show hints",

  // The summary.
  summary: "Your review so far",
  written: { one: "{count} comment", other: "{count} comments" },
  problems: { one: "{count} points out a problem", other: "{count} point out a problem" },
  suggestions: { one: "{count} suggests a fix", other: "{count} suggest a fix" },
  class: "{yours} of your comments; {typical} is typical in this class",
  copies: "The same text is in {count} boxes. Does it answer each question?",
  revisit: "Worth another look",
  "revisit-add-fix": "could suggest a fix",
  "revisit-name-problem": "low score, no problem named",
  "revisit-be-specific": "could be more specific",
  "revisit-rephrase": "may sound harsh",
  "revisit-copied": "same text as another box",
  untitled: "Comment {count}",
  optional: "These are only hints. Submit whenever you are ready.",
} satisfies Record<string, Message>;

/** A course model's own label `x` is worded by the key `label-x`. */
export type MessageKey = keyof typeof defaultMessages | `label-${string}`;
export type Messages = Partial<Record<MessageKey, Message>>;
export type Say = (key: MessageKey, values?: { count?: number } & Record<string, string | number>) => string;

/** Lays an instructor's wording over the defaults. What cannot be used is reported and left out. */
export function translator(custom: object, report: Report): Say {
  const messages = new Map<string, Message>(Object.entries(defaultMessages));
  let plurals = new Intl.PluralRules(defaultMessages.lang);

  for (const [key, message] of Object.entries(custom) as [string, unknown][]) {
    if (!messages.has(key) && !key.startsWith("label-")) {
      report(`There is no message "${key}". Use one of: ${Object.keys(defaultMessages).join(", ")}, label-<name>.`);
    } else if (!isMessage(message)) {
      report(`The message "${key}" must be a text, or texts by plural form such as {"one": "…", "other": "…"}.`);
    } else {
      try {
        if (key === "lang") plurals = new Intl.PluralRules(pick(message, "other"));
        messages.set(key, message);
      } catch {
        report('The message "lang" must be a language tag, such as "es" or "pt-BR".');
      }
    }
  }

  return (key, values = {}) =>
    pick(messages.get(key) ?? nameOfLabel(key), plurals.select(values.count ?? 0)).replace(
      /\{(\w+)\}/g,
      (whole, name: string) => String(values[name] ?? whole),
    );
}

function pick(message: Message, form: Intl.LDMLPluralRule): string {
  return typeof message === "string" ? message : (message[form] ?? message.other);
}

function isMessage(value: unknown): value is Message {
  if (typeof value !== "object" || value === null) return typeof value === "string";
  return "other" in value && Object.values(value).every((text) => typeof text === "string");
}

/** "label-cites_evidence" reads "Cites evidence" until the instructor words it. */
function nameOfLabel(key: string): string {
  const name = key.slice("label-".length).replace(/[_-]+/g, " ");
  return name.charAt(0).toUpperCase() + name.slice(1);
}
