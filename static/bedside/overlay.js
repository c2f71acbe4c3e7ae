// Draws the marks over the picture of the sheet. Each has a shape as well as a colour.
import { distance, draw } from "../sheets/drawing.js";
import { correctMark, items } from "./marks.js";

/** As large as the figures' spacing allows. */
function markRadius({ width, height }) {
  const sample = items.filter((_, index) => index % Math.ceil(items.length / 100) === 0);
  const gaps = sample.map((a) => Math.min(...items.map((b) => distance(a, b) || Infinity))).sort((a, b) => a - b);
  return Math.min(Math.max(width, height) / 52, 0.46 * gaps[gaps.length >> 2]);
}

export class Overlay {
  constructor(view) {
    this.radius = markRadius(view);
    const layer = () => draw(view.svg, "g");
    [this.shade, this.edge] = ["shade", "edge"].map((name) => draw(view.svg, "path", { class: name }));
    const figures = layer();
    this.figures = items.map((item) => draw(figures, "use", this.#at(item)));
    this.cursor = draw(view.svg, "circle", { class: "cursor", r: 1.55 });
    this.extras = layer(); // on top, or the cursor would hide the "?" of a figure in doubt
  }

  #at({ x, y }) {
    return { transform: `translate(${x} ${y}) scale(${this.radius})` };
  }

  #badge(place, text) {
    const badge = draw(this.extras, "g", { class: "badge", ...this.#at(place) });
    draw(badge, "text", { x: 0.95, y: -0.55 }).textContent = text;
  }

  show({ items: marks, repeats, false_alarms: alarms }) {
    const started = marks.some((mark) => mark !== null);
    this.extras.replaceChildren();
    for (const [index, mark] of marks.entries()) {
      const look = mark === null ? "open" : mark === 0 ? "missed" : mark === correctMark(index) ? "right" : "wrong";
      const figure = this.figures[index];
      if (figure.dataset.mark !== `${mark}`) {
        figure.dataset.mark = mark;
        figure.setAttribute("href", `#mark-${mark}`);
        figure.setAttribute("class", `mark ${look}`);
      }
      if (started && mark === null) this.#badge(items[index], "?");
      if (look === "wrong") this.#badge(items[index], "!");
    }
    for (const index of new Set(repeats)) {
      this.#badge(items[index], `×${1 + repeats.filter((other) => other === index).length}`);
    }
    for (const place of alarms) draw(this.extras, "use", { href: "#mark-alarm", class: "mark alarm", ...this.#at(place) });
  }

  showRegion(region) {
    this.shade.setAttribute("d", region?.outline ?? "");
    this.edge.setAttribute("d", region?.edge ?? "");
  }

  showCursor(place) {
    this.cursor.setAttribute("transform", this.#at(place).transform);
  }
}
