/** The folder that this copy of the site is in. */
export const siteFolder = new URL(".", location.href);

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])\.?$/;

/** Why a student's browser could not fetch an address, worded to follow its name; undefined if nothing is known against it. */
export function whyUnreachable({ protocol, hostname }: URL): string | undefined {
  if (protocol === "file:") return "is on your own disk, which students cannot reach";
  if (LOOPBACK.test(hostname)) return `is on ${hostname}, which works only on this computer`;
  if (protocol === "http:") return "uses http, which browsers refuse to load into an https page";
  return protocol === "https:" ? undefined : "is not a web address";
}
