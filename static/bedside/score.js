// The live score. The server works it out; one request is under way at a time, and its reply is
// shown only if nothing has changed since it was sent.
import { post } from "../js/post.js";

const RETRY_MS = 4000;
const form = document.querySelector("form.entry");
const box = document.getElementById("score");
let edits = 0;
let asking = false;
let retry;

function unavailable(status) {
  const note = document.createElement("p");
  note.className = "finding";
  note.textContent =
    status === 401
      ? "No score: you are no longer signed in. Your entry is kept; Save will take you to sign in."
      : "No score just now: the site is not answering. You can carry on with the entry.";
  box.replaceChildren(note);
  if (status === 0 || status > 500) retry = setTimeout(update, RETRY_MS);
}

async function update() {
  edits += 1;
  clearTimeout(retry);
  box.ariaBusy = "true";
  if (asking) return;
  asking = true;
  let asked, reply;
  while (asked !== edits) {
    asked = edits;
    reply = await post(form.dataset.score, new FormData(form));
  }
  asking = false;
  box.ariaBusy = null;
  if (reply.status === 200) box.innerHTML = reply.text;
  else unavailable(reply.status);
}

form.addEventListener("input", ({ target }) => target.closest("#details") || update());
form.addEventListener("restored", update);
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
update();
