// This screen's size in millimetres. Another monitor or another zoom has its own calibration.

function key() {
  const sides = [screen.width, screen.height].sort((a, b) => a - b);
  return `screen-scale ${sides.join("x")} ${devicePixelRatio.toFixed(3)}`;
}

// Two fingers enlarge everything, the ruler's line too, and leave the key as it was.
export const isPinched = () => Math.abs(visualViewport.scale - 1) > 0.005;
export const PINCHED = "The page is zoomed in. Pinch it back to its normal size first.";

export function pxPerMm() {
  return Number(localStorage.getItem(key())) || null;
}

export function keepScale(value) {
  localStorage.setItem(key(), value);
}

export function forgetScale() {
  localStorage.removeItem(key());
}

export function tooSmall(neededMm) {
  const longest = Math.max(screen.width, screen.height) / pxPerMm();
  if (longest >= neededMm) return "";
  return (
    `This screen is too small for line bisection. The lines need ${Math.round(neededMm)} mm at ` +
    `true size, and it has ${Math.floor(longest)} mm. Use a larger screen, or paper.`
  );
}
