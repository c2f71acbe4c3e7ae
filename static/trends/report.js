document.getElementById("print").addEventListener("click", () => print());

document.getElementById("copy").addEventListener("click", async () => {
  const text = document.getElementById("plain-text");
  const status = document.getElementById("copied");
  try {
    await navigator.clipboard.writeText(text.value);
    status.textContent = "Copied. Paste it into the notes.";
  } catch {
    text.hidden = false;
    text.select();
    status.textContent = "The browser would not copy. Copy the selected text yourself.";
  }
});

// A report with many cautions and a long comment is shrunk a little, to stay on one page.
const PAGE_HEIGHT = (250 / 25.4) * 96;
const report = document.querySelector(".report");
const padding = 2 * parseFloat(getComputedStyle(report).paddingTop);
report.style.setProperty("--fit", Math.min(1, PAGE_HEIGHT / (report.clientHeight - padding)));
