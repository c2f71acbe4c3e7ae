// On every page: when a test locks this sign-in, a page that is already drawn clears itself.
// The server refuses new requests; this covers other tabs and the back-forward cache.

const KEY = "screen-lock";
let known = localStorage.getItem(KEY);

export function announceLock(lock) {
  known = lock;
  localStorage.setItem(KEY, known);
}

function clearIfLockedSince() {
  if (localStorage.getItem(KEY) === known) return;
  known = localStorage.getItem(KEY);
  document.documentElement.replaceChildren();
  location.replace(location.pathname + location.search);
}

// A tab that the browser had frozen misses the storage event, so it also looks when it wakes.
for (const name of ["storage", "pageshow", "focus"]) addEventListener(name, clearIfLockedSince);
for (const name of ["visibilitychange", "resume"]) document.addEventListener(name, clearIfLockedSince);
