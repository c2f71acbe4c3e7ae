// This screen's size in millimetres. Another monitor or another zoom has its own calibration.

function key() {
  const sides = [screen.width, screen.height].sort((a, b) => a - b);
  return `screen-scale ${sides.join("x")} ${devicePixelRatio.toFixed(3)}`;
}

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
