// Keeps what is typed in a form[data-draft] until the server has saved it.
// A draft belongs to one user, one address and one tab.
import { address, drafts, newName, sealed } from "./draft-store.js";
import { TOKEN, post } from "./post.js";

const HOUR = 3_600_000;
const { signIn } = document.querySelector('meta[name="drafts"]').dataset;
const theForm = () => document.querySelector("form[data-draft]");

// The fields

const isTick = ({ type }) => type === "checkbox" || type === "radio";
const fields = () =>
  [...theForm().querySelectorAll("input[name], select[name], textarea[name]")].filter(
    ({ name, type }) => name !== TOKEN && type !== "file" && type !== "password",
  );
const nameOf = (field) => (isTick(field) ? `${field.name}=${field.value}` : field.name);

function read() {
  return Object.fromEntries(fields().map((field) => [nameOf(field), isTick(field) ? field.checked : field.value]));
}

function fill(values) {
  for (const field of fields()) {
    const property = isTick(field) ? "checked" : "value";
    const value = values[nameOf(field)] ?? field[property];
    if (value !== field[property]) field.closest("details")?.setAttribute("open", "");
    field[property] = value;
  }
  theForm().dispatchEvent(new Event("restored"));
}

// This tab's draft

let mine = null; // its name, once there is one to keep
let writing = Promise.resolve();

const cannotKeep = () => notice("This device cannot keep a copy of the entry: save before you leave the page.");

function keep() {
  if (!mine) return;
  const [name, values] = [mine, read()];
  const write = async () => {
    const text = await sealed(values);
    if (mine === name) localStorage.setItem(name, text);
  };
  writing = writing.then(write).catch(cannotKeep);
}

function forget() {
  if (mine) localStorage.removeItem(mine);
  mine = null;
}

/** Makes a draft this tab's own. A tab holds a lock on it, so a copy of the tab takes a new one. */
async function own(name) {
  const held = await new Promise((resolve) => {
    const untilClosed = () => new Promise(() => resolve(true));
    navigator.locks.request(name, { signal: AbortSignal.timeout(1000) }, untilClosed).catch(() => resolve(false));
  });
  if (!held) return own(newName());
  mine = sessionStorage.draft = name;
  history.replaceState({ draft: name }, "");
}

// What the user is told

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (text, onclick) => element("button", { type: "button", onclick }, text);

function notice(text, ...controls) {
  document.getElementById("draft-notice")?.remove();
  const box = element("div", { id: "draft-notice", className: "notice warning actions", role: "alert", tabIndex: -1 });
  box.append(element("span", {}, text), ...controls);
  theForm().before(box);
  return box;
}

function when({ time }) {
  const day = Date.now() - time > HOUR ? "long" : undefined;
  return new Date(time).toLocaleString("en-GB", { weekday: day, hour: "2-digit", minute: "2-digit" });
}

/** A moment as a date and time field holds it. */
const asTyped = (time) => new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

async function restore(draft) {
  forget();
  await own(draft.name);
  // An empty time means "now", which for an entry left overnight would be the wrong day.
  const backdated = Date.now() - draft.time > HOUR && draft.values.time === "";
  fill(backdated ? { ...draft.values, time: asTyped(draft.time) } : draft.values);
  if (mine !== draft.name) keep();
  const late = backdated ? " It is dated then, unless you change that." : "";
  const discard = () => (forget(), location.reload());
  notice(`This is your unsaved entry from ${when(draft)}.${late}`, button("Discard it", discard));
}

function offer([draft, ...older]) {
  if (!draft) return document.getElementById("draft-notice")?.remove();
  const discard = () => (localStorage.removeItem(draft.name), offer(older));
  notice(
    `You left an entry here unsaved at ${when(draft)}.`,
    button("Carry on with it", () => restore(draft)),
    button("Discard it", discard),
  );
}

async function begin() {
  const stored = await drafts();
  // Only a reload, or the way back from signing in, is surely the same test. Otherwise, ask.
  const cameBack = document.referrer === location.href || document.referrer.startsWith(location.origin + signIn);
  const same = history.state?.draft ?? (cameBack && sessionStorage.draft);
  const draft = stored.find(({ name }) => name === same);
  if (draft) return restore(draft);
  await own(newName());
  const { held } = await navigator.locks.query();
  offer(stored.filter(({ name }) => !held.some((lock) => lock.name === name)));
}

// Saving

/** Shows the page that the server sent back: its marked parts if it has any, or else all of it. */
function showReply(text) {
  const page = new DOMParser().parseFromString(text, "text/html");
  const parts = page.querySelectorAll("[data-refresh]");
  document.getElementById("draft-notice")?.remove();
  for (const part of parts.length ? parts : [page.querySelector("main")]) {
    document.getElementById(part.id).replaceWith(part);
  }
  document.title = page.title;
  document.querySelector(".errors, main [role='alert']")?.focus();
  if (theForm()) keep();
  else forget();
}

function showFailure(status) {
  if (status === 401) {
    const href = `${signIn}?${new URLSearchParams({ next: address })}`;
    const link = element("a", { className: "button", href }, "Sign in");
    return notice("Not saved: you are no longer signed in. Your entry is kept. Sign in, then save again.", link);
  }
  if (status === 403 || status === 404) {
    return notice("Not saved: the record has moved, or you may no longer change it. Your entry is still here.");
  }
  if (status) return notice("Not saved: the site could not take it just now. Your entry is still here. Save again in a moment.");
  return notice("The site did not answer, so this may not be saved. Your entry is still here. Check the wifi, then save again.");
}

async function save(event) {
  const { target: form, submitter } = event;
  if (form !== theForm() || event.defaultPrevented) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  keep();
  const { status, next, text } = await post(form.getAttribute("action") ?? address, new FormData(form, submitter));
  if (status === 201) {
    forget();
    return location.replace(next);
  }
  form.ariaBusy = null;
  if (status === 200) showReply(text);
  else showFailure(status).focus();
}

if (theForm()) {
  document.addEventListener("submit", save);
  const begun = begin().catch(cannotKeep);
  document.addEventListener("input", ({ target }) => target.closest("form[data-draft]") && begun.then(keep));
}
