// What every page does.
document.querySelector(".errors")?.focus();

document.addEventListener("click", ({ target }) => {
  // An error may link to a field that is folded away.
  const link = target.closest(".errors a");
  const field = link && document.getElementById(link.hash.slice(1));
  if (field) {
    field.closest("details")?.setAttribute("open", "");
    setTimeout(() => field.focus());
  }
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
});

document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
