// The review form's own buttons. The hints and the summary are the widget's work, as on any other page.
import { control, element } from "../site/elements.js";
import type { Widget } from "../widget/index.js";

export function startReview(form: HTMLFormElement, widget: Widget): void {
  const outcome = element("#outcome", HTMLElement);

  for (const field of form.querySelectorAll("textarea")) {
    for (const example of field.parentElement?.querySelectorAll<HTMLButtonElement>(".examples button") ?? []) {
      example.addEventListener("click", () => {
        field.value = example.value;
        control(form, `${field.id}-score`).value = example.dataset.score ?? "";
        // As an edit, the new hint is read out by a screen reader.
        field.dispatchEvent(new Event("input", { bubbles: true }));
      });
    }
  }

  element("#clear", HTMLElement).addEventListener("click", () => {
    // Not a reset, which would bring back the opening example.
    for (const field of form.querySelectorAll("textarea")) field.value = "";
    for (const radio of form.querySelectorAll("input")) radio.checked = false;
    outcome.replaceChildren();
    widget.refresh();
  });

  form.addEventListener("input", () => outcome.replaceChildren());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    outcome.textContent = "This is a demo, so nothing was sent.";
  });
}
