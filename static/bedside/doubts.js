// Shows the doubtful figures of a photograph one by one, enlarged, until each is settled.
import { draw } from "../sheets/drawing.js";
import { items, plan } from "./marks.js";

export function watchDoubts(form, marks, view, overlay) {
  const panel = form.querySelector(".doubt");
  const lens = panel.querySelector("svg");
  draw(lens, "image", { href: plan.photograph, width: view.width, height: view.height, preserveAspectRatio: "none" });
  const ring = draw(lens, "circle", { class: "mark open", r: 1.5 * overlay.radius });

  function show() {
    const { open } = marks;
    const settling = panel.contains(document.activeElement);
    panel.hidden = !open.length;
    if (!open.length) return settling && view.frame.focus();
    const { x, y } = items[open[0]];
    const reach = 2.2 * overlay.radius;
    lens.setAttribute("viewBox", `${x - reach} ${y - reach} ${2 * reach} ${2 * reach}`);
    ring.setAttribute("transform", `translate(${x} ${y})`);
    overlay.showCursor({ x, y });
    panel.querySelector("p").textContent = `What did the patient do here? ${open.length} to settle`;
  }

  for (const button of panel.querySelectorAll("[data-settle]")) {
    button.addEventListener("click", () => {
      const [index] = marks.open;
      marks.edit((now) => (now.items[index] = Number(button.dataset.settle)));
    });
  }
  marks.field.addEventListener("input", show);
  form.addEventListener("restored", show);
  show();
}
