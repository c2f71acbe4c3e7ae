// Cancellation entry. A brush says what to mark as; a tool says where: one figure, or many at once.
import { distance, nearest } from "../sheets/drawing.js";
import { SheetView } from "../sheets/view.js";
import { firstItem, moved, numberOf } from "./cursor.js";
import { watchDoubts } from "./doubts.js";
import { Marks, WHOLE, correctMark, items, plan } from "./marks.js";
import { Overlay } from "./overlay.js";
import { region } from "./regions.js";

const FINGER_PX = 24;
const DRAG_PX = 12;
const form = document.querySelector("form.entry");
const hasGaps = form.classList.contains("gaps");
const WORDS = hasGaps
  ? { correct: "marked correctly", 0: "not marked", 1: "marked as whole", 2: "marked as broken", 3: "marked both ways", null: "not settled" }
  : { correct: "found", 0: "missed", 1: "found", null: "not settled" };
const view = new SheetView(form.querySelector(".sheet-view"));
const overlay = new Overlay(view);
const marks = new Marks(form.elements.marks);
const buttons = (name) => form.querySelectorAll(`button[data-${name}]`);

let brush = "correct";
let tool = "tap";
let corner = null; // the first of an area's two taps
let cursor = firstItem;

const takesRegion = () => ["left", "right", "area"].includes(tool);
const reach = () => Math.max(1.3 * overlay.radius, FINGER_PX * view.pixel);

function markFor(choice, index) {
  if (choice === "correct") return correctMark(index);
  return choice === "whole" ? correctMark(index) & WHOLE : Number(choice);
}

// Changing the marks

function start(choice) {
  // After a few taps, these buttons finish the sheet and leave those taps alone.
  const chosen = someOpen() ? marks.open : [...items.keys()];
  brush = choice === "0" ? "correct" : "0";
  marks.edit((now) => chosen.forEach((index) => (now.items[index] = markFor(choice, index))));
  choose("tap");
}

function toggle(index) {
  const [wanted, correct] = [markFor(brush, index), correctMark(index)];
  const otherwise = wanted === correct ? 0 : correct;
  const mark = marks.now.items[index] === wanted ? otherwise : wanted;
  // A sheet's file may list one figure twice.
  marks.edit((now) => items.forEach((item, each) => distance(item, items[index]) || (now.items[each] = mark)));
}

function sweep(shape, from, to) {
  const { covers } = region(shape, from, to, view);
  marks.edit((now) => items.forEach((item, index) => covers(item) && (now.items[index] = markFor(brush, index))));
  choose("tap");
}

function toggleFalseAlarm(point) {
  const { x, y } = plan.distractors[nearest(plan.distractors, point, reach())] ?? point;
  marks.edit(({ false_alarms: alarms }) => {
    const there = nearest(alarms, { x, y }, overlay.radius);
    if (there >= 0) alarms.splice(there, 1);
    else alarms.push({ x: Math.round(x * 10) / 10, y: Math.round(y * 10) / 10 });
  });
}

function markAgain(index) {
  if (correctMark(index) !== WHOLE) return;
  marks.edit((now) => {
    now.items[index] |= WHOLE;
    now.repeats.push(index);
  });
}

/** Use a tool at one place: a tap, or a key at the cursor. */
function useAt(used, point) {
  const index = items.includes(point) ? items.indexOf(point) : nearest(items, point, reach());
  if (used === "alarm") toggleFalseAlarm(point);
  else if (used === "left" || used === "right") sweep(used, point, point);
  else if (used === "area" && corner) sweep(used, corner, point);
  else if (used === "area") choose(used, point);
  else if (index >= 0) (used === "repeat" ? markAgain : toggle)(index);
}

// Showing where things stand

const someOpen = () => !plan.photograph && marks.open.length > 0 && marks.open.length < items.length;

function prompt() {
  const as = WORDS[brush];
  const alarms = marks.now.false_alarms.length;
  if (tool === "alarm") return "Tap each wrong thing that was marked. Tap again to remove it.";
  if (tool === "repeat") return "Tap a target once for each mark after its first.";
  if (tool === "area") return corner ? "Now tap the opposite corner." : `Drag over the area that was ${as}, or tap two corners.`;
  if (takesRegion()) return `Tap or draw the line. Everything to its ${tool} was ${as}.`;
  if (marks.open.length === items.length) return "Hold the paper this way up, then choose how to start.";
  const listed = alarms ? ` △ ${alarms} false alarm${alarms > 1 ? "s" : ""}.` : "";
  return (hasGaps ? `Tap a figure to change it to “${as}”.` : "Tap a target to change it.") + listed;
}

function show() {
  overlay.show(marks.now);
  for (const button of buttons("brush")) button.ariaPressed = button.dataset.brush === brush;
  for (const button of buttons("tool")) button.ariaPressed = button.dataset.tool === tool;
  for (const button of buttons("step")) button.disabled = !marks.canStep(Number(button.dataset.step));
  form.classList.toggle("unstarted", marks.open.length === items.length);
  view.svg.classList.toggle("drawing", takesRegion());
  document.getElementById("start-name").textContent = someOpen() ? "For the rest" : "Start from";
  document.getElementById("prompt").textContent = prompt();
}

function choose(next, firstCorner = null) {
  [tool, corner] = [next, firstCorner];
  const dot = (by) => ({ x: corner.x + by * view.pixel, y: corner.y + by * view.pixel });
  overlay.showRegion(corner && region("area", dot(-4), dot(4), view));
  show();
}

function speakCursor() {
  const index = items.indexOf(cursor);
  const place = view.describe(cursor);
  const figure = index < 0 ? "" : hasGaps ? `Figure (${cursor.figure.replace("_", " ")})` : "Target";
  document.getElementById("spoken").textContent =
    index < 0 ? place : `${figure} ${numberOf(cursor)} of ${items.length}, ${place}: ${WORDS[marks.now.items[index]]}`;
}

// Buttons

const actions = {
  start,
  brush(value) {
    brush = value;
    if (takesRegion()) show();
    else choose("tap"); // or the next tap would still add a false alarm or a repeat
  },
  tool: (value) => choose(value === tool ? "tap" : value),
  step: (value) => marks.step(Number(value)),
};
for (const [name, act] of Object.entries(actions)) {
  for (const button of buttons(name)) button.addEventListener("click", () => act(button.dataset[name]));
}

// Finger and mouse. A finger scrolls the sheet unless a tool is in hand; a mouse's drag sweeps.

let stroke = null;
const shape = () => (takesRegion() ? tool : "area");

view.svg.addEventListener("pointerdown", (event) => {
  // A second finger means a pinch, which must mark nothing.
  stroke = event.isPrimary && event.button === 0 ? { from: view.point(event), dragged: false } : null;
  if (stroke) view.svg.setPointerCapture(event.pointerId);
});
view.svg.addEventListener("pointermove", (event) => {
  const to = view.point(event);
  if (stroke && distance(stroke.from, to) > DRAG_PX * view.pixel) {
    stroke.dragged = true;
    stroke.sweeping = takesRegion() || (tool === "tap" && event.pointerType === "mouse");
  }
  if (stroke?.sweeping) overlay.showRegion(region(shape(), stroke.from, to, view));
  else if (takesRegion() && (corner || tool !== "area")) overlay.showRegion(region(tool, corner ?? to, to, view));
});
view.svg.addEventListener("pointerup", (event) => {
  if (stroke?.sweeping) sweep(shape(), stroke.from, view.point(event));
  else if (stroke && !stroke.dragged) useAt(tool, stroke.from);
  stroke = null;
});
view.svg.addEventListener("pointercancel", () => {
  stroke = null;
  choose(tool, corner);
});

// Keyboard

function press(event) {
  const key = event.key.toLowerCase();
  const button = [...buttons("key")].find(({ dataset }) => dataset.key === key);
  const to = moved(cursor, event, view, overlay.radius);
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (key !== "z") return false;
    marks.step(event.shiftKey ? 1 : -1);
  } else if (to) {
    cursor = to;
    view.reveal(cursor);
    if (corner) overlay.showRegion(region("area", corner, cursor, view));
  } else if (key === " " || key === "enter") useAt(tool, cursor);
  else if (button?.dataset.tool) useAt(button.dataset.tool, cursor);
  else if (button) button.click();
  else if (key === "escape") choose("tap");
  else if ("+=-".includes(key)) (view.zoom(key === "-" ? -1 : 1), view.reveal(cursor));
  else return false;
  return true;
}

view.frame.addEventListener("keydown", (event) => {
  if (!press(event)) return;
  event.preventDefault();
  view.frame.classList.add("keyed");
  overlay.showCursor(cursor);
  speakCursor();
});
view.frame.addEventListener("pointerdown", () => view.frame.classList.remove("keyed"));

function open() {
  // The brush starts as the rarer answer, which is the one left to tap.
  const unmarked = marks.now.items.filter((mark) => !mark).length;
  brush = unmarked > items.length / 2 ? "correct" : "0";
  choose("tap");
}

marks.field.addEventListener("input", show);
form.addEventListener("restored", () => (marks.load(), open()));
overlay.showCursor(cursor);
open();
if (plan.photograph) {
  view.svg.querySelector("image").setAttribute("href", plan.photograph);
  watchDoubts(form, marks, view, overlay);
}
if (!document.querySelector(".errors")) view.frame.focus({ preventScroll: true });
