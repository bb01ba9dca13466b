// Registers the service worker, which gives a site the isolation headers that its host does not.

const ACTIVATION_MS = 3000;

/**
 * Resolves with nothing where service workers are missing or blocked.
 * @param {URL | string} site
 */
export async function registerServiceWorker(site) {
  try {
    return await navigator.serviceWorker.register(new URL("service-worker.js", site));
  } catch {
    return undefined;
  }
}

/**
 * Reloads the page if that should isolate it. A page that came from a reload is never reloaded, so
 * there can be no loop, and nor is one that the learner may have started on.
 * @param {Promise<ServiceWorkerRegistration | undefined>} registration
 * @returns {Promise<boolean>} Whether the page is about to go.
 */
export async function reloadToIsolate(registration) {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const cameThroughWorker = navigation?.workerStart > 0;
  if (crossOriginIsolated || !navigation || navigation.type === "reload" || cameThroughWorker) {
    return false;
  }
  const active = await Promise.race([
    registration.then((registered) => registered && navigator.serviceWorker.ready),
    new Promise((resolve) => setTimeout(resolve, ACTIVATION_MS)),
  ]);
  if (active) location.reload();
  return Boolean(active);
}
