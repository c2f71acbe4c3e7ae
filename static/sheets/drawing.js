// Points and SVG, for every page that shows a sheet.

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const midway = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/** The index of the nearest of `places`, or -1 if none is within `reach`. */
export function nearest(places, point, reach = Infinity) {
  let best = -1;
  for (const [index, place] of places.entries()) {
    if (distance(place, point) < reach) [best, reach] = [index, distance(place, point)];
  }
  return best;
}

export function draw(parent, name, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return parent.appendChild(element);
}
