// The page that the patient holds. It is always either running or showing the examiner's panel,
// and every way out of a running test is a pause: only the panel's form can end it.

import { bisection } from "./bisection.js";
import { cancellation } from "./cancellation.js";
import { holdStill, watchHold, watchMarks } from "./contacts.js";
import { watchFinish } from "./finish.js";
import { announceLock } from "../js/guard.js";
import { Log } from "./log.js";
import { forgetOffline, keepOffline } from "./offline.js";

const SETTLE_MS = 600; // a touch meant for the sheet must not land on the panel, nor the reverse

const byId = (id) => document.getElementById(id);
const plan = JSON.parse(byId("plan").textContent);
const [panel, stage, svg] = ["panel", "stage", "sheet"].map(byId);
const task = (plan.lines ? bisection : cancellation)(plan, svg);
const log = new Log(plan, byId("finish"));
const isWide = () => innerWidth > innerHeight;

let part = Math.max(0, log.state.parts.length - 1);
let practised = false;
let running = null; // {take, wide, since} while the patient has the screen

const hasBegun = () => log.state.parts.length > part;
const isComplete = () => hasBegun() && log.taps.length >= plan.most_taps;

/** Sizes the sheet for the screen, or says why it cannot be shown. */
function fit() {
  if (hasBegun() && !isComplete() && isWide() !== log.state.wide) {
    return "The device has been turned. Turn it back to carry on.";
  }
  const scale = task.scale(stage.getBoundingClientRect());
  if (typeof scale === "string") return scale;
  svg.setAttribute("viewBox", task.box);
  svg.style.width = `${task.box[2] * scale}px`;
  svg.style.height = `${task.box[3] * scale}px`;
  return "";
}

function showPanel() {
  const obstacle = fit();
  const begun = hasBegun();
  const holds = {
    ready: !begun,
    paused: begun && !isComplete(),
    complete: isComplete(),
    unfinished: !isComplete(),
    begun,
    sideways: !begun && !obstacle && !plan.lines && isWide() !== plan.width > plan.height,
    saveable: log.state.parts.length > 0,
    "next-part": begun && part + 1 < plan.parts.length,
    "last-part": !begun && part > 0,
  };
  for (const element of panel.querySelectorAll("[data-when]")) {
    element.hidden = !holds[element.dataset.when];
  }
  byId("obstacle").textContent = isComplete() ? "" : obstacle;
  byId("instruction").textContent = plan.parts[part].instruction;
  const done = `${log.taps?.length} of ${plan.most_taps} lines done`;
  byId("lines-done")?.replaceChildren(done);
  byId("examples").replaceChildren();
  task.showExamples(byId("examples"), part);
  for (const button of panel.querySelectorAll(".go")) button.disabled = Boolean(obstacle);
  byId("save").classList.toggle("primary", isComplete() || !plan.lock);
  byId("practise")?.classList.toggle("primary", !practised);
  byId("begin")?.classList.toggle("primary", practised);
}

function pause() {
  if (!running) return;
  running = null;
  log.stopClock();
  if (!panel.isConnected) return; // the sign-in has changed, and the page has been cleared
  svg.replaceChildren();
  panel.hidden = false;
  panel.inert = true;
  setTimeout(() => {
    panel.inert = false;
    panel.focus();
  }, SETTLE_MS);
  showPanel();
}

function run(start) {
  // Both are refused by some browsers, and the test works without them.
  document.documentElement.requestFullscreen?.({ navigationUI: "hide" }).catch(() => {});
  navigator.wakeLock?.request().catch(() => {});
  if (!history.state) history.pushState("running", ""); // a swipe back then only pauses
  byId("finish").reset();
  panel.hidden = true;
  running = { wide: isWide(), since: performance.now() };
  running.take = start();
}

function practise() {
  practised = true;
  run(() => {
    const current = running;
    return task.practice(part, () => setTimeout(() => running === current && pause(), SETTLE_MS));
  });
}

function carryOn() {
  if (!hasBegun()) log.beginPart(isWide());
  log.startClock();
  const keep = (time, point) => log.add(time, point);
  run(() => task.test(log.taps, keep, pause));
}

function amend(change) {
  change(log.taps);
  log.keep();
  showPanel();
}

function goToPart(number) {
  [part, practised] = [number, false];
  showPanel();
}

const actions = {
  practise,
  begin: carryOn,
  "carry-on": carryOn,
  "next-part": () => goToPart(part + 1),
  "last-part": () => goToPart(part - 1),
  "skip-line": () => amend((taps) => taps.push(null)),
  "repeat-line": () => amend((taps) => taps.pop()),
};
for (const [id, action] of Object.entries(actions)) byId(id)?.addEventListener("click", action);

watchMarks(stage, ({ from, to, time }) => {
  if (!running || time < running.since + SETTLE_MS / 2) return;
  if (isComplete()) return pause();
  const toSheet = svg.getScreenCTM().inverse();
  running.take({ from: from.matrixTransform(toSheet), to: to.matrixTransform(toSheet), time });
});
watchHold(byId("top-edge"), pause);
holdStill(() => running);
watchFinish(byId("finish"), log);

function resized() {
  if (!panel.isConnected) return;
  if (!running) showPanel();
  else if (fit() || isWide() !== running.wide) pause();
}

for (const viewport of [window, visualViewport]) viewport.addEventListener("resize", resized);
screen.orientation?.addEventListener("change", pause);
addEventListener("keydown", (event) => event.key === "Escape" && pause());
for (const name of ["popstate", "pagehide"]) addEventListener(name, pause);
document.addEventListener("visibilitychange", pause);
document.addEventListener("fullscreenchange", () => document.fullscreenElement || pause());

if (plan.lock) announceLock(plan.lock);
try {
  await task.load?.();
} catch {
  task.scale = () => "The sheet could not be loaded. Check the network, then reload this page.";
}
// The test runs without the offline copy, so a browser that refuses one does not stop it.
await (plan.lock ? keepOffline(plan) : forgetOffline()).catch(() => {});
showPanel();
byId("loading").remove();
panel.hidden = false;
