// The setup page: settings.ts reads the form into one `Draft`, from which both the tag and the preview are made.
import { siteFolder } from "../site/address.js";
import { copyOnClick } from "../site/copy.js";
import { control, element, setText } from "../site/elements.js";
import { keepOffline } from "../site/offline.js";
import { asHtml, asJavaScript } from "../site/snippet.js";
import { fill, h, whenChanged } from "../widget/dom.js";
import { Colours } from "./colours.js";
import { Labels } from "./labels.js";
import { Preview } from "./preview.js";
import { readDraft } from "./settings.js";
import { Wording } from "./wording.js";

/** Where the code goes, by preset. */
const WHERE: Record<string, string> = {
  expertiza: "Whoever runs your Expertiza server adds it to app/views/response/response.html.erb.",
  moodle:
    "In the workshop, add a Text block that shows on all of its pages, and paste this into the block’s source code.",
  canvas:
    "Canvas takes a script in place of a tag. An account admin adds this to the JavaScript file in the Theme Editor.",
  openedx: "In Studio, paste it into a Raw HTML component in the unit that holds the assessment.",
  "": "Paste it anywhere in the HTML of the page that holds the review form.",
};

const form = element("#settings", HTMLFormElement);
const tag = element("#tag", HTMLElement);
const copy = element("#copy", HTMLButtonElement);
const parts = { labels: new Labels(), colours: new Colours(), wording: new Wording((sample) => preview.write(sample)) };

const preview: Preview = new Preview((labels) => {
  parts.labels.offer(labels);
  parts.wording.offer(labels);
  update();
});

const showProblems = whenChanged((problems: string[]) =>
  fill(element("#problems", HTMLElement), ...problems.map((problem) => h("p", "notice", problem))),
);

function update(): void {
  const preset = control(form, "preset").value;
  element("#selectors", HTMLElement).hidden = preset !== "";
  element("#own-model", HTMLElement).hidden = control(form, "model").value !== "own";
  parts.colours.follow(control(form, "theme").value === "dark");

  const { embed, errors, warnings } = readDraft(form, parts);
  const sound = errors.length === 0;
  setText(tag, sound ? (preset === "canvas" ? asJavaScript : asHtml)(embed) : "");
  setText(element("#where", HTMLElement), sound ? (WHERE[preset] ?? "") : "");
  copy.disabled = !sound;
  showProblems([...errors, ...warnings]);
  if (sound && !typingAddress) preview.show(embed);
}

/** The preview fetches addresses, so it waits until one is finished. */
let typingAddress = false;

form.addEventListener("input", ({ target }) => {
  typingAddress = target instanceof HTMLInputElement && target.type === "url";
  update();
});
for (const type of ["change", "focusout"]) {
  form.addEventListener(type, () => {
    typingAddress = false;
    update();
  });
}
element("#restore-colours", HTMLElement).addEventListener("click", () => {
  parts.colours.restore();
  update();
});

control(form, "folder").value = siteFolder.href;
copyOnClick(copy, tag, element("#copied", HTMLElement));
update();
keepOffline();
