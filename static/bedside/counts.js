// A grid with repeats: each position is shaded by the share that was missed there.
import { form, inputs, setValue, watch } from "./typing.js";

function show(input) {
  const text = input.value.trim();
  const share = /^\d+$/.test(text) ? Number(text) / input.dataset.trials : NaN;
  input.style.setProperty("--missed", share <= 1 ? 1 - share : 0);
  return !text || share <= 1;
}

for (const button of form.querySelectorAll("[data-fill]")) {
  button.addEventListener("click", () => {
    for (const input of inputs.filter(({ value }) => !value.trim())) {
      setValue(input, button.dataset.fill === "all" ? input.dataset.trials : "0");
    }
  });
}
watch(show);
