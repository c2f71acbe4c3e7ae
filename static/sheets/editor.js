// Place a sheet's targets by touch, mouse or keyboard. The server counts and checks them.
import { distance, draw, nearest } from "./drawing.js";
import { drawKey, drawMarks, radiusOn } from "./marks.js";
import { SheetView } from "./view.js";

const form = document.getElementById("editor");
const field = form.elements.marks;
const byId = (id) => document.getElementById(id);
const view = new SheetView(form.querySelector(".sheet-view"));
const layer = draw(view.svg, "g");
const cross = draw(view.svg, "path", { d: "M-1 0H1M0-1V1", class: "cross" });
const roleButtons = drawKey();
const radius = radiusOn(view);
const step = radius / 8;

// Work in progress outlives a reload or a new sign-in, until the stored sheet itself changes.
const keptAs = `targets ${location.pathname} ${form.dataset.stored}`;
let marks = JSON.parse(sessionStorage.getItem(keptAs) ?? field.value);
let chosen = null;
let role = "whole";
let cursor = { x: view.width / 2, y: view.height / 2 };
const past = [];

const say = (text) => (byId("said").textContent = text);
const nameOf = (mark) => roleButtons.find((button) => button.dataset.role === mark.role).textContent;

function show() {
  drawMarks(layer, marks, radius, chosen);
  cursor = marks[chosen] ?? cursor;
  cross.setAttribute("transform", `translate(${cursor.x} ${cursor.y}) scale(${radius})`);
  const pressed = marks[chosen]?.role ?? role;
  for (const button of roleButtons) button.ariaPressed = button.dataset.role === pressed;
  for (const button of form.querySelectorAll("[data-move], #remove")) button.disabled = chosen === null;
  if (byId("alike")) byId("alike").disabled = !marks.length;
  byId("undo").disabled = !past.length;
}

function store(next) {
  marks = next;
  field.value = JSON.stringify(marks);
  show();
  check();
}

function change(next, text) {
  past.push(marks);
  store(next);
  sessionStorage.setItem(keptAs, field.value);
  say(text);
}

async function ask(address, sent, signal) {
  const body = new FormData(form);
  body.set("marks", JSON.stringify(sent));
  const response = await fetch(address, { method: "POST", body, signal, redirect: "error" });
  return response.json();
}

let checking;
async function check() {
  checking?.abort(); // a late reply must not replace a newer one
  const { signal } = (checking = new AbortController());
  const offline = { contents: "Not checked", warnings: ["The site did not answer. Your marks are kept in this tab."] };
  const { contents, warnings } = await ask(form.dataset.check, marks, signal).catch(() => offline);
  if (signal.aborted) return;
  byId("contents").textContent = contents;
  const notice = (textContent) => Object.assign(document.createElement("p"), { className: "notice warning", textContent });
  byId("warnings").replaceChildren(...warnings.map(notice));
}

function markAt(point) {
  // As far as the mark is drawn, but less when zoomed in, so that close targets can be placed.
  const index = nearest(marks, point, Math.min(radius * 1.2, 24 * view.pixel));
  return index < 0 ? null : index;
}

function choose(index) {
  chosen = index;
  show();
  const mark = marks[index];
  say(mark ? `Chosen: ${nameOf(mark)}, ${view.describe(mark)}.` : "Nothing is chosen.");
}

function tap(point) {
  const index = markAt(point);
  if (index !== null) return choose(index === chosen ? null : index);
  const mark = { x: point.x, y: point.y, role };
  chosen = null;
  change([...marks, mark], `Added: ${nameOf(mark)}, ${view.describe(mark)}.`);
}

const withChosen = (changes) => marks.with(chosen, { ...marks[chosen], ...changes });

function move(across, down) {
  cursor = view.within({ x: cursor.x + across * step, y: cursor.y + down * step });
  if (chosen === null) {
    show();
    say(`The cross is ${view.describe(cursor)}.`);
  } else change(withChosen(cursor), `Moved to ${view.describe(cursor)}.`);
  view.reveal(cursor);
}

// With a mark chosen this changes that mark; otherwise, what the next taps add.
function setRole(next) {
  if (chosen === null) {
    role = next;
    return show();
  }
  const changed = withChosen({ role: next });
  chosen = null;
  change(changed, `Changed to: ${nameOf({ role: next })}.`);
}

function remove() {
  if (chosen === null) return;
  const left = marks.toSpliced(chosen, 1);
  chosen = null;
  change(left, "Removed.");
}

function undo() {
  if (!past.length) return;
  chosen = null;
  store(past.pop());
  sessionStorage.setItem(keptAs, field.value);
  say("Undone.");
}

async function markAlike() {
  const example = marks[chosen] ?? marks.at(-1);
  say("Looking for figures like it…");
  const reply = await ask(form.dataset.alike, [example]).catch(() => null);
  if (!reply) return say("The site did not answer. Try again.");
  // The example moves to its figure's centre. Other figures that have a mark keep it.
  const others = marks.filter((mark) => mark !== example);
  const found = reply.figures.filter((figure) => !others.some((mark) => distance(mark, figure) < figure.radius));
  if (found.length < 2) return say("No more figures like it were found. Tap any others yourself.");
  chosen = null;
  change(
    [...others, ...found.map(({ x, y }) => ({ x, y, role: example.role }))],
    `Marked ${found.length} figures like it. Check that none is missed or wrong.`,
  );
}

function chooseNext(by) {
  if (!marks.length) return;
  choose(chosen === null ? (by > 0 ? 0 : marks.length - 1) : (chosen + by + marks.length) % marks.length);
  view.reveal(cursor);
}

// A finger that starts on a mark drags it; anywhere else, it scrolls.
let drag = null;
view.svg.addEventListener("pointerdown", (event) => {
  if (!event.isPrimary || event.button) return;
  const from = view.point(event);
  drag = { from, index: markAt(from), moved: false };
  view.svg.setPointerCapture(event.pointerId);
});
view.svg.addEventListener("touchmove", (event) => drag?.index != null && event.preventDefault(), { passive: false });
view.svg.addEventListener("pointermove", (event) => {
  if (!drag || !event.isPrimary) return;
  const to = view.point(event);
  drag.moved ||= distance(to, drag.from) > 8 * view.pixel;
  if (!drag.moved || drag.index === null) return;
  // Only this mark is touched: replacing the element under a finger would end its events.
  layer.children[drag.index].setAttribute("transform", `translate(${to.x} ${to.y}) scale(${radius})`);
});
view.svg.addEventListener("pointerup", (event) => {
  if (!drag || !event.isPrimary) return;
  const { from, index, moved } = drag;
  drag = null;
  if (!moved) return tap(from);
  if (index === null) return;
  chosen = index;
  const to = view.point(event);
  change(withChosen(to), `Moved to ${view.describe(to)}.`);
});
view.svg.addEventListener("pointercancel", () => {
  drag = null;
  show();
});

view.frame.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const far = event.shiftKey ? 10 : 1;
  const action = {
    arrowleft: () => move(-far, 0),
    arrowright: () => move(far, 0),
    arrowup: () => move(0, -far),
    arrowdown: () => move(0, far),
    enter: () => tap(cursor),
    escape: () => choose(null),
    n: () => chooseNext(1),
    p: () => chooseNext(-1),
    delete: remove,
    backspace: remove,
    u: undo,
    ...Object.fromEntries(roleButtons.map((button, index) => [index + 1, () => button.click()])),
  }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

for (const button of roleButtons) button.addEventListener("click", () => setRole(button.dataset.role));
for (const button of form.querySelectorAll("[data-move]")) {
  button.addEventListener("click", () => move(...button.dataset.move.split(",").map(Number)));
}
byId("remove").addEventListener("click", remove);
byId("undo").addEventListener("click", undo);
byId("alike")?.addEventListener("click", markAlike);
byId("cancel")?.addEventListener("click", () => sessionStorage.removeItem(keptAs));
if (sessionStorage.getItem(keptAs)) say("The marks that you had not saved are back.");
store(marks);
