// What each platform's review form looks like. docs/hosts/ has a page, and tests/browser/widget/hosts/ a fixture, for each.
import type { Rating } from "../lib/types.js";
import { all, byId, named, numberIn, ratingOf, scaleOf } from "./rating.js";

export interface Preset {
  /** The comment fields. */
  fields: string;
  /** The buttons that hand the review in, as opposed to saving a draft. */
  submit: string;
  /** The element that holds one review, where that is not the field's form. */
  review?: string;
  /** A wrapper around the field that the hint must stay out of. */
  wrapper?: string;
  rating(field: HTMLElement): Rating | undefined;
  /** The element that holds the field's question. */
  question(field: HTMLElement): Element | null | undefined;
}

const expertiza: Preset = {
  // Inputs and selects carry the same kind of id, and are not prose.
  fields: 'textarea[id^="responses_"][id$="_comments"], textarea#review_comments',
  // Autosave submits the form every minute through #save_review.
  submit: "#Submit",
  rating(field) {
    const control = byId(field, field.id.replace(/_comments$/, "_score"));
    if (!(control instanceof HTMLInputElement)) return ratingOf(control);
    // A hidden input that a script sets from radios, which alone show the scale.
    const radios = all<HTMLInputElement>(field.closest("tr"), "[type=radio]");
    return { score: numberIn(control.value), ...scaleOf(radios.map(({ value }) => numberIn(value))) };
  },
  question: (field) => all(field.closest("form"), `label[for="${CSS.escape(field.id.replace(/_comments$/, ""))}"]`)[0],
};

/** The control of a Moodle aspect that goes with a comment: `grade__idx_2` for `peercomment__idx_2`. */
function aspectControl(field: HTMLElement, name: string): HTMLInputElement | undefined {
  const index = /^peercomment(__idx_\d+)$/.exec(field.getAttribute("name") ?? "")?.[1];
  return index === undefined ? undefined : named(field, name + index)[0];
}

const moodle: Preset = {
  fields: 'textarea[name^="peercomment__idx_"], textarea[name^="feedbackauthor_editor"]',
  submit: "[name=saveandclose], [name=saveandshownext]",
  // -1 is "not chosen".
  rating: (field) => ratingOf(aspectControl(field, "grade"), -1),
  question: (field) => byId(field, `id_dim_${aspectControl(field, "dimensionid")?.value ?? ""}_desc`),
};

const CANVAS_CRITERION = /^(?:free-form-comment-area|comment-text-area)-(.+)/;

const canvas: Preset = {
  fields: [
    "#add_comment_form textarea.grading_comment",
    "textarea#criterion_comments_textarea",
    "#textarea-emoji-container textarea",
    'textarea[data-testid^="free-form-comment-area-"]',
    'textarea[data-testid^="comment-text-area-"]',
  ].join(),
  submit: '.save_comment_button, .save_rubric_button, [data-testid="save-rubric-assessment-button"]',
  // The rubric and the comment box are one review, and React's views have no form.
  review: "body",
  wrapper: "#textarea-emoji-container",
  rating(field) {
    const criterion = CANVAS_CRITERION.exec(field.dataset.testid ?? "")?.[1];
    if (criterion === undefined) return undefined;
    const [points] = all<HTMLInputElement>(
      field.ownerDocument,
      `input[data-testid="criterion-score-${CSS.escape(criterion)}"]`,
    );
    // The maximum is only in the text after the box, "/ 5 pts", which is outside the box's own wrappers.
    let box: Element | null | undefined = points;
    while (box && !box.contains(field)) {
      const max = /\/\s*(\d+(?:[.,]\d+)?)/.exec(box.textContent)?.[1];
      if (max) return { score: numberIn(points?.value), max: numberIn(max) };
      box = box.parentElement;
    }
    return undefined;
  },
  question: (field) => field.closest("tr")?.firstElementChild,
};

const openedx: Preset = {
  // The radios share the class `answer__value`.
  fields: "textarea.answer__value[data-criterion-name], textarea.assessment__rubric__question--feedback__value",
  submit: ".action--submit",
  // The button is in the step, but outside its form.
  review: ".openassessment__steps__step",
  rating(field) {
    // A radio's value is the option's name. Its points are in the text beside it.
    const points = (radio?: Element): number | null =>
      numberIn(radio?.closest(".answer")?.querySelector(".answer__points")?.textContent);
    const radios = all<HTMLInputElement>(field.closest(".assessment__rubric__question"), "[type=radio]");
    return { score: points(radios.find(({ checked }) => checked)), ...scaleOf(radios.map(points)) };
  },
  question: (field) => field.closest(".assessment__rubric__question")?.querySelector(".question__title__copy"),
};

export const presets = { expertiza, moodle, canvas, openedx };
export type PresetName = keyof typeof presets;
