// A picture is sent as soon as it is chosen. If the site cannot be reached, it waits here.
const form = document.querySelector("main form");
const progress = form?.querySelector(".progress");
const again = form?.querySelector(".again");

function show(sending, words = "") {
  form.classList.toggle("sending", sending);
  progress.textContent = words;
}

async function send() {
  again.hidden = true;
  show(true, "Sending and reading…");
  if (await fetch("/healthz").then((reply) => reply.ok, () => false)) return form.submit();
  show(false, "The site cannot be reached. Your picture is still here.");
  again.hidden = false;
}

form?.addEventListener("change", ({ target }) => {
  if (!target.files?.length) return;
  for (const other of form.querySelectorAll("[type=file]")) if (other !== target) other.value = "";
  send();
});

form?.addEventListener("submit", (event) => {
  if (!again) return show(true, "Reading…");
  event.preventDefault();
  send();
});

// Coming back to the page must not find it still busy.
addEventListener("pageshow", () => form && show(false));
