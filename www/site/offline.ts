/** Starts the service worker, after which the site works with no connection. The page does not depend on it. */
export function keepOffline(): void {
  // Browsers offer service workers only over HTTPS and on localhost.
  if (!("serviceWorker" in navigator) || location.protocol === "file:") return;
  // After the page's own files, so that its downloads do not compete with them.
  addEventListener("load", () => {
    navigator.serviceWorker.register("service-worker.js").catch((error: unknown) => {
      console.warn("peerhint: this site will not work offline, because its service worker did not start.", error);
    });
  });
}
