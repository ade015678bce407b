import { reasonOf } from "./report.js";

/** A setting that is given either in place or as the URL of a JSON file. */
export async function readJson(name: string, source: object | string | URL): Promise<object> {
  if (typeof source !== "string" && !(source instanceof URL)) return source;
  try {
    const response = await fetch(source);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const value: unknown = await response.json();
    if (typeof value !== "object" || value === null) throw new Error("it holds no JSON object");
    return value;
  } catch (cause) {
    throw new Error(
      `The ${name} file ${String(source)} could not be read (${reasonOf(cause)}). Check that the address gives JSON and, ` +
        "if it is on another site, that the site sends Access-Control-Allow-Origin.",
      { cause },
    );
  }
}
