// Draw what each figure of a sheet stands for. Shape tells them apart as well as colour.
import { draw } from "./view.js";

const SHAPES = {
  whole: "M-1.2 0a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0z",
  demonstration: "M-1.1-1.1h2.2v2.2h-2.2z",
  left_gap: "M1.2-1.2V1.2H-.8L-1.8 0L-.8-1.2z",
  right_gap: "M-1.2-1.2V1.2H.8L1.8 0L.8-1.2z",
};

export function drawMarks(layer, marks, radius, chosen = null) {
  const places = new Map();
  layer.replaceChildren(
    ...marks.map(({ x, y, role }, index) => {
      const place = `translate(${x} ${y}) scale(${radius})`;
      places.set(place, (places.get(place) ?? 0) + 1);
      const classes = `mark ${role}${index === chosen ? " chosen" : ""}`;
      return draw("path", { d: SHAPES[role], transform: place, class: classes });
    }),
  );
  for (const [transform, count] of places) {
    if (count > 1) draw("text", { transform, y: 2.5, class: "repeats" }, layer).textContent = `×${count}`;
  }
}

export const radiusOn = ({ width, height }) => Math.max(width, height) / 62;

// Put its shape before the name of each role, and return those elements.
export function drawKey() {
  const entries = [...document.querySelectorAll("[data-role]")];
  for (const entry of entries) {
    const icon = draw("svg", { viewBox: "-2 -2 4 4", class: "key", "aria-hidden": "true" });
    drawMarks(icon, [{ x: 0, y: 0, role: entry.dataset.role }], 1);
    entry.prepend(icon);
  }
  return entries;
}
