// Keeps a copy of the test's page, which the service worker serves if a reload finds no network.
// Browsers offer this on https and on localhost only.

const CACHE = "screen-test";

export async function keepOffline(plan) {
  if (!isSecureContext) return;
  const files = performance.getEntriesByType("resource").map((entry) => entry.name);
  const wanted = files.filter((url) => /\.(js|css)$/.test(url));
  const cache = await caches.open(CACHE);
  await cache.addAll([...new Set([location.href, plan.picture ?? location.href, ...wanted])]);
  await navigator.serviceWorker.register(plan.worker_url);
  await navigator.serviceWorker.ready;
}

export async function forgetOffline() {
  if (isSecureContext) await caches.delete(CACHE);
}
