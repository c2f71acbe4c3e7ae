// The page that sets a test up: shows what the chosen sheet needs, and calibrates the screen.

import { PINCHED, forgetScale, isPinched, keepScale, pxPerMm, tooSmall } from "./scale.js";

const RULER_TOLERANCE = 0.02;
const RULER_LONGEST_MM = 143; // fits a 15 cm ruler, and is no round number to be guessed

const byId = (id) => document.getElementById(id);
const form = byId("start");
const sheets = JSON.parse(byId("sheets").textContent);
const slider = byId("card-size");
const ruler = byId("ruler-line");

function show() {
  const neededMm = sheets.line_widths[form.elements.sheet.value];
  const calibrating = Boolean(neededMm) && !pxPerMm();
  const refusal = neededMm && !calibrating ? tooSmall(neededMm) : "";
  byId("fresh").hidden = !sheets.generated.includes(form.elements.sheet.value);
  byId("marks").hidden = Boolean(neededMm);
  byId("calibration").hidden = !calibrating;
  byId("calibrated").hidden = !neededMm || calibrating;
  byId("too-small").hidden = !refusal;
  byId("too-small").textContent = refusal;
  byId("lock").disabled = calibrating || Boolean(refusal);
  if (calibrating) draw();
}

function rulerMm() {
  return Math.min(RULER_LONGEST_MM, Math.floor(ruler.parentElement.clientWidth / slider.value));
}

function draw() {
  byId("calibration").style.setProperty("--mm", `${slider.value}px`);
  ruler.style.width = `${rulerMm() * slider.value}px`;
}

function checkRuler() {
  const field = byId("ruler-reading");
  const reading = Number(field.value.replace(",", ".").replace(/mm\s*$/i, ""));
  const error = reading / rulerMm() - 1;
  if (isPinched()) {
    byId("ruler-error").textContent = `${PINCHED} Then match the card again.`;
  } else if (Math.abs(error) <= RULER_TOLERANCE) {
    keepScale(slider.value);
    byId("ruler-error").textContent = field.value = "";
    show();
    byId("calibrated").focus();
  } else if (Math.abs(error) < 0.7) {
    byId("ruler-error").textContent =
      `The line is ${Math.round(100 * Math.abs(error))}% too ${error > 0 ? "long" : "short"}. ` +
      "Match the card again, then measure the line again.";
  } else {
    byId("ruler-error").textContent = `Enter the line’s length in millimetres${reading ? ", not centimetres" : ""}.`;
  }
}

for (const button of form.querySelectorAll("[data-steps]")) {
  button.addEventListener("click", () => {
    slider.stepUp(Number(button.dataset.steps));
    draw();
  });
}
slider.addEventListener("input", draw);
byId("check-ruler").addEventListener("click", checkRuler);
byId("ruler-reading").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  checkRuler();
});
byId("recalibrate").addEventListener("click", () => {
  slider.value = pxPerMm();
  forgetScale();
  show();
  slider.focus();
});
form.addEventListener("change", show);
addEventListener("resize", show);
show();
