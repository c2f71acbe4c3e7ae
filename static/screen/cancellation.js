// Draws a cancellation sheet and collects the taps on it, in the pixels of its picture.

import { distance, draw, midway } from "../sheets/drawing.js";

const SMALLEST_FIGURE_PX = 24; // with less room than this, a finger cannot pick out one figure
const LONGEST_STROKE = 3; // in figures; anything longer is a swipe

export function cancellation(plan, svg) {
  const { box, radius } = plan;
  const [boxLeft, boxTop, boxWidth, boxHeight] = box;
  const picture = { width: plan.width, height: plan.height, preserveAspectRatio: "none" };

  function figure(parent, [x, y], left, top) {
    const frame = draw(parent, "svg", {
      x: left,
      y: top,
      width: 2 * plan.crop,
      height: 2 * plan.crop,
      viewBox: [x - plan.crop, y - plan.crop, 2 * plan.crop, 2 * plan.crop],
    });
    // Cut round, since a neighbour on the sheet may reach into a corner.
    const round = `circle(${1.1 * plan.crop}px at ${x}px ${y}px)`;
    draw(frame, "image", picture).style.clipPath = round;
  }

  function cross({ x, y }) {
    const arm = 0.55 * plan.crop;
    const d = `M${x - arm} ${y - arm}L${x + arm} ${y + arm}M${x - arm} ${y + arm}L${x + arm} ${y - arm}`;
    const mark = draw(svg, "path", { d, class: "mark" });
    // An invisible mark still shows for a moment, so that the patient knows it was taken.
    if (!plan.marks_visible) setTimeout(() => mark.remove(), 200);
  }

  // A tap just outside the sheet may still be meant for a target at its edge.
  const within = (offset, length) => offset >= -radius && offset <= length + radius;

  function place({ from, to }) {
    const point = midway(from, to);
    const inside = within(point.x - boxLeft, boxWidth) && within(point.y - boxTop, boxHeight);
    return inside && distance(from, to) < LONGEST_STROKE * 2 * plan.crop ? point : null;
  }

  return {
    box,

    // Held in memory, because it is drawn again after each pause, perhaps with no network.
    async load() {
      picture.href = URL.createObjectURL(await (await fetch(plan.picture)).blob());
      await Object.assign(new Image(), { src: picture.href }).decode();
    },

    scale(room) {
      const scale = Math.min(room.width / boxWidth, room.height / boxHeight);
      if (scale * 2 * plan.crop >= SMALLEST_FIGURE_PX) return scale;
      return "This screen is too small for this sheet. Turn it, or use a larger screen.";
    },

    showExamples(parent, part) {
      const { wanted } = plan.parts[part];
      parent.setAttribute("viewBox", [0, 0, 2 * plan.crop * wanted.length, 2 * plan.crop]);
      wanted.forEach((source, order) => figure(parent, source, 2 * plan.crop * order, 0));
    },

    // A column on the midline, so that the practice draws the eye to neither side.
    practice(part, done) {
      const { wanted, unwanted } = plan.parts[part];
      const left = new Set();
      [wanted[0], unwanted[0], wanted.at(-1), unwanted.at(-1), wanted[0]].forEach((source, row) => {
        const centre = { x: boxLeft + boxWidth / 2, y: boxTop + (boxHeight * (row + 2)) / 8 };
        if (source) figure(svg, source, centre.x - plan.crop, centre.y - plan.crop);
        if (row % 2 === 0) left.add(centre);
      });
      return (contact) => {
        const point = place(contact);
        if (!point) return;
        cross(point);
        for (const centre of left) if (distance(centre, point) < radius) left.delete(centre);
        if (!left.size) done();
      };
    },

    test(taps, keep) {
      draw(svg, "image", picture);
      if (plan.marks_visible) for (const [, x, y] of taps) cross({ x, y });
      return (contact) => {
        const point = place(contact);
        if (!point) return;
        keep(contact.time, point);
        cross(point);
      };
    },
  };
}
