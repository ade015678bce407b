// Reads the form into the tag's attributes. A default is left out, so that the tag stays short.
import { siteFolder, whyUnreachable } from "../site/address.js";
import { control } from "../site/elements.js";
import type { Embed } from "../site/snippet.js";
import { translator } from "../widget/messages.js";
import { checkSelector } from "../widget/options.js";
import { reasonOf } from "../widget/report.js";
import type { Colours } from "./colours.js";
import type { Labels } from "./labels.js";
import type { Wording } from "./wording.js";

export interface Draft {
  embed: Embed;
  /** Why no tag can be written. */
  errors: string[];
  /** Why the tag may not do what its author hopes. */
  warnings: string[];
}

interface Parts {
  labels: Labels;
  colours: Colours;
  wording: Wording;
}

export function readDraft(form: HTMLFormElement, { labels, colours, wording }: Parts): Draft {
  const errors: string[] = [];
  const warnings: string[] = [];
  const text = (name: string): string => control(form, name).value.trim();
  const unless = (standard: string, name: string): string => (text(name) === standard ? "" : text(name));
  const ticked = (name: string): boolean => new FormData(form).has(name);

  function selector(name: string): string {
    try {
      if (text(name)) checkSelector(name, text(name));
    } catch (error) {
      errors.push(reasonOf(error));
    }
    return text(name);
  }

  /** Always absolute: in the tag, a relative address would be looked for on the platform's server. */
  function address(name: string, what: string, base?: URL): URL | undefined {
    if (!text(name) || !URL.canParse(text(name), base)) {
      errors.push(`Give the full address of ${what}, starting with https://.`);
      return undefined;
    }
    const url = new URL(text(name), base);
    const why = whyUnreachable(url);
    const cure = "Publish on an https host, such as GitHub Pages, and use that address.";
    if (why) warnings.push(`This will not work for students: the address of ${what} ${why}. ${cure}`);
    return url;
  }

  const folder = asFolder(address("folder", "peerhint’s files") ?? siteFolder);
  const preset = text("preset");
  if (!preset && !text("fields")) errors.push("Give a CSS selector for the comment boxes, such as “textarea”.");
  if (labels.chosen?.length === 0) errors.push("Choose at least one label. To show nothing, use silent mode.");
  if (text("engine") === "webgpu")
    warnings.push("Students whose browser has no WebGPU will get no hints. Auto works for all.");
  warnings.push(...colours.warnings);
  const { changed } = wording;
  translator(changed, (error) => errors.push(reasonOf(error)));

  const data = {
    preset,
    fields: preset ? "" : selector("fields"),
    scores: preset ? "" : selector("scores"),
    model: text("model") === "own" ? address("model-url", "the model", folder)?.href : unless("han", "model"),
    engine: unless("auto", "engine"),
    labels: labels.chosen?.join(", "),
    summary: ticked("summary") ? "" : "false",
    silent: ticked("silent") ? "true" : "",
    norms: text("norms") && address("norms", "the norms file", folder)?.href,
    theme: unless("auto", "theme"),
    messages: Object.keys(changed).length > 0 ? JSON.stringify(changed) : "",
  };
  const embed = {
    src: folder.href + "peerhint.js",
    data: Object.fromEntries(Object.entries(data).filter((entry): entry is [string, string] => Boolean(entry[1]))),
    properties: colours.changed,
  };
  return { embed, errors, warnings };
}

/** People paste the folder with no slash, or the address of a page or the script in it. */
function asFolder(url: URL): URL {
  const folder = new URL(url);
  folder.search = folder.hash = "";
  folder.pathname = folder.pathname.replace(/(\/[^/]+\.(html|js)|\/)?$/, "/");
  return folder;
}
