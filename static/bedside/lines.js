// Bisection: draws each ruler reading on its line as it is typed. The server has the last word.
import { goOnFrom, inputs, setValue, watch } from "./typing.js";

const SKIPPED = "skipped";
const skip = document.getElementById("skip");
let current = inputs[0];

function show(input) {
  const row = input.closest("li");
  const length = Number(input.dataset.length);
  const text = input.value.trim().toLowerCase();
  const skipped = text !== "" && SKIPPED.startsWith(text);
  const digits = text.match(/^(\d+[.,]?\d*|[.,]\d+) ?m{0,2}$/)?.[1];
  const reading = digits ? Number(digits.replace(",", ".")) : NaN;
  const onLine = reading <= length;
  const fault = !text || skipped || onLine ? "" : digits ? `Off the ${length} mm line` : "Not a reading";
  const mark = row.querySelector("i");
  mark.hidden = !onLine;
  mark.style.left = `${(100 * reading) / length}%`;
  row.classList.toggle("skipped", skipped);
  row.querySelector("small").textContent = fault || `${length} mm${skipped ? ": skipped" : ""}`;
  return !fault;
}

for (const [index, input] of inputs.entries()) {
  input.addEventListener("focus", () => {
    current = input;
    skip.textContent = `Skip line ${index + 1}`;
  });
}
skip.addEventListener("click", () => {
  setValue(current, SKIPPED);
  goOnFrom(current);
});
document.getElementById("skip-rest").addEventListener("click", () => {
  for (const input of inputs) if (!input.value.trim()) setValue(input, SKIPPED);
  goOnFrom(inputs.at(-1));
});
watch(show);
