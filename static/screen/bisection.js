// Shows one line at a time at true size, and collects marks in mm from the screen's centre.

import { draw, midway } from "../sheets/drawing.js";
import { PINCHED, isPinched, pxPerMm, tooSmall } from "./scale.js";

const REACH_MM = 15; // how far above or below the line a touch still marks it
const WIDEST_STROKE_MM = 15;
const MARK_MS = 400;
const BLANK_MS = 400; // so that one line cannot be judged against the last
const PRACTICE = [[-60, 60], [-50, 50]];

/** Where a stroke cuts the line; for a tap, or a stroke that stops short, its middle. */
function place({ from, to }) {
  if (Math.abs(to.x - from.x) > WIDEST_STROKE_MM) return null;
  if (from.y * to.y >= 0) return midway(from, to);
  return { x: from.x + ((to.x - from.x) * from.y) / (from.y - to.y), y: 0 };
}

export function bisection(plan, svg) {
  function present(lines, marks, keep, done) {
    const layer = draw(svg, "g");
    let shownAt = Infinity;

    function next() {
      if (!layer.isConnected) return; // paused meanwhile
      if (marks.length === lines.length) return done();
      const [left, right] = lines[marks.length];
      draw(layer, "rect", { x: left, y: -0.5, width: right - left, height: 1, class: "line" });
      shownAt = performance.now();
    }

    next();
    return (contact) => {
      const point = place(contact);
      if (contact.time < shownAt || !point || Math.abs(point.y) > REACH_MM) return;
      const [left, right] = lines[marks.length];
      if (point.x < left || point.x > right) return;
      shownAt = Infinity;
      keep(contact.time, point);
      draw(layer, "path", { d: `M${point.x} -4v8`, class: "mark" });
      setTimeout(() => layer.replaceChildren(), MARK_MS);
      setTimeout(next, MARK_MS + BLANK_MS);
    };
  }

  return {
    box: [-plan.width / 2, -REACH_MM, plan.width, 2 * REACH_MM],

    scale(room) {
      if (isPinched()) return PINCHED;
      if (!pxPerMm()) {
        return "This screen is not calibrated at this zoom. Put the browser’s zoom back as it was.";
      }
      if (room.width >= plan.width * pxPerMm()) return pxPerMm();
      return tooSmall(plan.width) || "The lines do not fit. Turn the device, or widen the window.";
    },

    showExamples(parent) {
      parent.setAttribute("viewBox", "-40 -6 80 12");
      draw(parent, "rect", { x: -30, y: -0.5, width: 60, height: 1 });
    },

    practice(part, done) {
      const marks = [];
      const reach = Math.max(...plan.lines.flat().map(Math.abs));
      const lines = PRACTICE.map((ends) => ends.map((end) => (end * reach) / 80));
      return present(lines, marks, (time, point) => marks.push(point), done);
    },

    test: (taps, keep, done) => present(plan.lines, taps, keep, done),
  };
}
