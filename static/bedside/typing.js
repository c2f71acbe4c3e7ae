// What the pages of typed numbers share: Enter for the next, and a check as each is typed.

export const form = document.querySelector("form.entry");
export const inputs = [...form.querySelectorAll(".paper input")];

export function setValue(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** After the last comes the reason for a correction, or else Save. */
export function goOnFrom(input) {
  (inputs[inputs.indexOf(input) + 1] ?? form.elements.reason ?? form.elements.save).focus();
}

/** `show(input)` draws one value, and says whether it is possible. */
export function watch(show) {
  const check = (input) => input.setAttribute("aria-invalid", !show(input));
  for (const [index, input] of inputs.entries()) {
    input.addEventListener("input", () => check(input));
    input.addEventListener("focus", () => input.select());
    input.addEventListener("keydown", (event) => {
      const back = event.key === "ArrowUp" || (event.key === "Enter" && event.shiftKey);
      if (!back && event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      // Enter stays on an empty field: a double press would put every later value in the wrong place.
      const settled = input.value.trim() && input.ariaInvalid !== "true";
      if (back) inputs[index - 1]?.focus();
      else if (settled || event.key === "ArrowDown") goOnFrom(input);
      else input.select();
    });
  }
  const firstEmpty = () => inputs.find((input) => !input.value);
  form.addEventListener("restored", () => {
    inputs.forEach(check);
    // The focus was on the first field, where the next value typed would spoil a restored one.
    document.activeElement.blur();
    firstEmpty()?.focus({ preventScroll: true });
  });
  inputs.forEach(check);
  if (!document.querySelector(".errors")) firstEmpty()?.focus();
}
