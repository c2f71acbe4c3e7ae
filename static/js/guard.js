// Clears the page when its sign-in times out, ends in another tab or is locked for a test.
// The server refuses new requests; this covers what is already drawn.

const HOLDER = "device-holder"; // the sign-in or the lock that this browser is under
const IDLE_END = "idle-end"; // shared, so that work in one tab keeps the others open
const IDLE = 15 * 60_000;
const WARNING = 2 * 60_000;
const REPORT_EVERY = 30_000;

const dialog = document.getElementById("time-out");
const signedOut = document.querySelector("meta[name=signed-out]");
const holds = document.querySelector("meta[name=holds]")?.content; // when the database is down
let holder = localStorage.getItem(HOLDER);
let cleared = false;

export function announceLock(lock) {
  holder = lock;
  localStorage.setItem(HOLDER, holder);
}

function clear() {
  if (cleared) return;
  cleared = true;
  document.documentElement.replaceChildren();
  location.replace(location.pathname + location.search);
}

function checkHolder() {
  if (localStorage.getItem(HOLDER) !== holder) clear();
}

// A tab that the browser had frozen misses timers and storage events, so it also looks on waking.
function watch(check) {
  for (const name of ["storage", "pageshow", "focus"]) addEventListener(name, check);
  for (const name of ["visibilitychange", "resume"]) document.addEventListener(name, check);
}

function keepTime() {
  const { signIn, idle, final, url, token } = dialog.dataset;
  const finalEnd = Date.now() + 1000 * final;
  const idleEnd = () => Number(localStorage.getItem(IDLE_END));
  let warnedOfFinalEnd = false;
  let reported = Date.now() + 1000 * idle - IDLE;
  announceLock(signIn);
  localStorage.setItem(IDLE_END, reported + IDLE);

  function check() {
    if (cleared) return;
    const isFinal = finalEnd <= idleEnd();
    const left = Math.min(finalEnd, idleEnd()) - Date.now();
    // A second late, so that the server has ended the sign-in by the time it is asked again.
    if (left < -1000) return clear();
    if (left > WARNING || (isFinal && warnedOfFinalEnd)) return dialog.close();
    const time = left > 60_000 ? "2 minutes" : `${Math.max(Math.ceil(left / 10_000), 1) * 10} seconds`;
    dialog.querySelector("p").textContent = isFinal
      ? `A sign-in lasts 12 hours, and this one ends in ${time}. Save your work now.`
      : `Nothing has been touched for a while. To protect the records, this page will close in ${time}.`;
    dialog.querySelector("button").textContent = isFinal ? "Carry on" : "Stay signed in";
    if (!dialog.open) dialog.showModal();
  }

  async function reportActivity() {
    check(); // a touch must not revive a page whose time ran out while the device slept
    if (cleared || Date.now() - reported < REPORT_EVERY) return;
    reported = Date.now();
    // Someone is here, so the page stays even if the network is down.
    localStorage.setItem(IDLE_END, reported + IDLE);
    const sent = fetch(url, { method: "POST", headers: { "X-CSRFToken": token } });
    const response = await sent.catch(() => null);
    if (response?.status === 401) clear();
  }

  for (const name of ["pointerdown", "keydown", "input", "wheel"]) {
    addEventListener(name, () => dialog.open || reportActivity(), { capture: true, passive: true });
  }
  for (const name of ["submit", "cancel"]) {
    dialog.addEventListener(name, () => {
      warnedOfFinalEnd = finalEnd <= idleEnd();
      reportActivity();
    });
  }
  watch(check);
  setInterval(check, 1000);
}

if (signedOut) {
  announceLock("");
} else if (dialog) {
  watch(checkHolder);
  keepTime();
} else if (holds === "entry") {
  const end = Date.now() + IDLE;
  const check = () => (Date.now() > end ? clear() : checkHolder());
  watch(check);
  setInterval(check, 1000);
} else if (holds === "password") {
  history.replaceState(null, "", location.href); // or a reload would sign the next person in
} else if (document.body.classList.contains("held")) {
  watch(checkHolder);
}
