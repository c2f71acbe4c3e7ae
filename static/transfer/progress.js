// Sends the import, and shows how far the server has got. It answers with a line of JSON at a time.
const form = document.getElementById("import");
const [errors, progress, actions] = [".errors", ".progress", ".actions"].map((s) => form.querySelector(s));
const bar = progress.querySelector("progress");
const TYPE = "application/x-ndjson";
const LOST = "The connection was lost. Either all of the tests were stored or none: press Import again, which never stores one twice.";

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const whole = (rest + part.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

/** The problems that stopped the import; none if the page should now show what happened. */
async function send() {
  const body = new FormData(form);
  const response = await fetch(form.action, { method: "POST", body, headers: { Accept: TYPE } });
  if (response.status >= 500) return [LOST];
  if (response.headers.get("Content-Type") !== TYPE) return [];
  for await (const { scored, stored, problems } of lines(response)) {
    if (stored || problems) return problems ?? [];
    bar.value = scored;
    progress.firstChild.textContent = `Scored ${scored} of ${bar.max}. Keep this page open.`;
  }
  return [LOST];
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  [errors.hidden, progress.hidden, actions.hidden] = [true, false, true];
  const problems = await send().catch(() => [LOST]);
  if (!problems.length) return location.assign(form.action);
  const items = problems.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  errors.querySelector("ul").replaceChildren(...items);
  [errors.hidden, progress.hidden, actions.hidden] = [false, true, false];
  errors.focus();
});
