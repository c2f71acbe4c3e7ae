// Draw what each figure of a sheet stands for. Shape tells them apart as well as colour.
import { draw } from "./drawing.js";

const SHAPES = {
  whole: "M-1.2 0a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0z",
  demonstration: "M-1.1-1.1h2.2v2.2h-2.2z",
  left_gap: "M1.2-1.2V1.2H-.8L-1.8 0L-.8-1.2z",
  right_gap: "M-1.2-1.2V1.2H.8L1.8 0L.8-1.2z",
};

export function drawMarks(layer, marks, radius, chosen = null) {
  const places = new Map();
  layer.replaceChildren();
  for (const [index, { x, y, role }] of marks.entries()) {
    const transform = `translate(${x} ${y}) scale(${radius})`;
    places.set(transform, (places.get(transform) ?? 0) + 1);
    draw(layer, "path", { d: SHAPES[role], transform, class: `mark ${role}${index === chosen ? " chosen" : ""}` });
  }
  for (const [transform, count] of places) {
    if (count > 1) draw(layer, "text", { transform, y: 2.5, class: "repeats" }).textContent = `×${count}`;
  }
}

export const radiusOn = ({ width, height }) => Math.max(width, height) / 62;

// Put its shape before the name of each role, and return those elements.
export function drawKey() {
  const entries = [...document.querySelectorAll("[data-role]")];
  for (const entry of entries) {
    const icon = draw(entry, "svg", { viewBox: "-2 -2 4 4", class: "key", "aria-hidden": "true" });
    drawMarks(icon, [{ x: 0, y: 0, role: entry.dataset.role }], 1);
    entry.prepend(icon);
  }
  return entries;
}
