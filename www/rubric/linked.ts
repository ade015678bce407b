import { download } from "../lib/download.js";

/**
 * Fetches the model that `?model=` names. Anyone can write such a link, so only this site's own files count: another's
 * model would show its words and scores under this site's name. The page's policy stops a redirect to another origin.
 */
export async function fetchLinked(address: string): Promise<File> {
  const url = URL.canParse(address, location.href) ? new URL(address, location.href) : undefined;
  if (url?.origin !== location.origin) {
    throw new Error("The link names a model that is not on this site. Put the file beside this page, or drop it here.");
  }
  return new File([await download(url)], url.pathname.slice(url.pathname.lastIndexOf("/") + 1));
}
