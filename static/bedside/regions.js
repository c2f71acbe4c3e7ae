// The part of the sheet that a stroke from one point to another takes in.

/** Returns { covers(point), outline, edge }: a test, and SVG paths for the region and its border. */
export function region(tool, from, to, { width, height }) {
  if (tool === "area") {
    const between = (value, a, b) => (value - a) * (value - b) <= 0;
    const outline = `M${from.x} ${from.y}H${to.x}V${to.y}H${from.x}z`;
    return { covers: ({ x, y }) => between(x, from.x, to.x) && between(y, from.y, to.y), outline, edge: outline };
  }
  // A stroke down the page gives the line its slant. A tap or a sideways drag places an upright one.
  const [across, down] = [to.x - from.x, to.y - from.y];
  const slant = Math.abs(down) > Math.max(height / 10, Math.abs(across) / 2) ? across / down : 0;
  const lineAt = (y) => to.x + slant * (y - to.y);
  const side = tool === "left" ? -1 : 1;
  const edge = `M${lineAt(0)} 0L${lineAt(height)} ${height}`;
  return { covers: ({ x, y }) => side * (x - lineAt(y)) >= 0, outline: `${edge}H${side * 9 * width}V0z`, edge };
}
