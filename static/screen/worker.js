// Answers from the copy that offline.js keeps when the network is down or hangs.

const PATIENCE_MS = 3000;

async function answer(request) {
  const copy = await caches.match(request, { cacheName: "screen-test", ignoreVary: true });
  if (!copy) return fetch(request);
  if (!request.url.endsWith("/")) return copy; // only the page changes under one address
  const fresh = fetch(request).then((response) => (response.status < 500 ? response : copy));
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, copy));
  return Promise.race([fresh.catch(() => copy), late]);
}

addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
