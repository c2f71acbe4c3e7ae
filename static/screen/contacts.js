// Tells a deliberate touch, pen stroke or click from a resting hand.

import { distance } from "../sheets/drawing.js";

const PALM_PX = 110; // wider than a thumb pressed flat
const RESTING_MS = 3000;
const STILL_PX = 12; // a finger rolls this far in a plain tap
const AFTER_PEN_MS = 500;
const HOLD_MS = 2000;

const isPalm = (event) => Math.max(event.width, event.height) > PALM_PX;
const pointOf = (event) => new DOMPoint(event.clientX, event.clientY);

/** Calls `onMark({from, to, time})` as each deliberate contact lifts. A tap has `to` at `from`. */
export function watchMarks(surface, onMark) {
  const down = new Map();
  let penSeen = -Infinity;

  function follow(event) {
    if (event.pointerType === "pen") penSeen = event.timeStamp;
    const contact = down.get(event.pointerId);
    if (!contact) return null;
    if (contact.touch && isPalm(event)) contact.stray = true;
    if (distance(contact.from, pointOf(event)) > STILL_PX) contact.to = pointOf(event);
    const sliding = [...down.values()].filter((c) => c.touch && !c.stray && c.to !== c.from);
    if (sliding.length > 1) for (const finger of sliding) finger.stray = true; // a pinch
    return contact;
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const from = pointOf(event);
    const touch = event.pointerType === "touch";
    down.set(event.pointerId, { from, to: from, time: event.timeStamp, touch });
    follow(event);
  });
  addEventListener("pointermove", follow);
  addEventListener("pointercancel", (event) => down.delete(event.pointerId));
  addEventListener("pointerup", (event) => {
    const contact = follow(event);
    down.delete(event.pointerId);
    if (!contact || contact.stray) return;
    const besidePen = contact.time - penSeen < AFTER_PEN_MS;
    if (contact.touch && (besidePen || event.timeStamp - contact.time > RESTING_MS)) return;
    // Whatever stayed down throughout this mark is the hand that rests on the screen.
    for (const other of down.values()) if (other.time < contact.time) other.stray = true;
    onMark(contact);
  });
}

/** Calls `onHold` when a finger, a pen or the mouse has been held on `element`. */
export function watchHold(element, onHold) {
  let timer;
  element.addEventListener("pointerdown", (event) => {
    clearTimeout(timer);
    if (!isPalm(event)) timer = setTimeout(onHold, HOLD_MS);
  });
  for (const name of ["pointerup", "pointercancel", "pointerleave"]) {
    element.addEventListener(name, () => clearTimeout(timer));
  }
}

/** Stops what touches, the wheel and the keys would otherwise do to the page. */
export function holdStill(isRunning) {
  const refuse = (event) => isRunning() && event.preventDefault();
  for (const name of ["contextmenu", "dragstart", "gesturestart", "touchmove", "wheel", "keydown"]) {
    addEventListener(name, refuse, { passive: false });
  }
}
