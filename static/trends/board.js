// Narrows the board as the user types. The name stays in the page, and out of the address.
const box = document.getElementById("narrow");
const folded = (word) => word.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

box?.addEventListener("input", () => {
  const words = box.value.split(/[\s,]+/).map(folded);
  const rows = [...document.querySelectorAll("[data-search]")];
  for (const row of rows) row.hidden = !words.every((word) => row.dataset.search.includes(word));
  document.getElementById("none").hidden = rows.some((row) => !row.hidden);
});
