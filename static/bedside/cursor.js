// Moving about the sheet from the keyboard.
import { nearest } from "../sheets/drawing.js";
import { items } from "./marks.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const leftToRight = items.toSorted((a, b) => a.x - b.x || a.y - b.y);

export const firstItem = leftToRight[0];
export const numberOf = (item) => leftToRight.indexOf(item) + 1;

/** Where a key takes the cursor: an item or a free place. Nothing, if it is not a key for moving. */
export function moved(from, { key, shiftKey }, view, freeStep) {
  if (key in ARROWS) {
    const [right, down] = ARROWS[key];
    if (shiftKey) return view.within({ x: from.x + right * freeStep, y: from.y + down * freeStep });
    // The nearest that way, with a sideways step counting for more.
    const cost = ({ x, y }) => {
      const ahead = (x - from.x) * right + (y - from.y) * down;
      return ahead > 0 ? ahead + 2.5 * Math.abs((x - from.x) * down + (y - from.y) * right) : Infinity;
    };
    return items.reduce((best, item) => (cost(item) < cost(best) ? item : best), from);
  }
  const at = leftToRight.indexOf(items.includes(from) ? from : items[nearest(items, from)]);
  const to = { PageUp: at - 1, PageDown: at + 1, Home: 0, End: items.length - 1 }[key];
  return to === undefined ? undefined : (leftToRight[to] ?? from);
}
