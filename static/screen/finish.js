// The examiner's form that saves or discards the test and unlocks the sign-in.

import { forgetOffline } from "./offline.js";

export function watchFinish(form, log) {
  const error = document.getElementById("finish-error");

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const begun = log.state.parts.length > 0;
    const outcome = begun ? event.submitter.value : "discard";
    if (outcome === "discard" && begun && !confirm("Discard this test?")) return;
    error.textContent = "";
    form.inert = log.finishing = true;
    const secret = form.elements.secret?.value ?? "";
    const response = await log.send(form.action, { outcome, secret });
    form.inert = log.finishing = Boolean(response?.ok);
    form.reset(); // the device may go back to the patient

    if (!response) {
      error.textContent = "There is no network. The test is safe on this device: try again soon.";
    } else if (response.ok) {
      log.forget();
      await forgetOffline();
      location.replace((await response.json()).next);
    } else if (response.status === 400) {
      error.textContent = (await response.json()).error;
      form.elements.secret?.focus();
    } else if (response.type === "opaqueredirect" || response.status === 403) {
      location.reload(); // the sign-in has ended or changed; the log waits on the device
    } else {
      error.textContent = "The test could not be saved. It is safe on this device: try again soon.";
    }
  });

  document.getElementById("sign-out")?.addEventListener("submit", async (event) => {
    event.preventDefault();
    await log.copy();
    event.target.submit();
  });
}
