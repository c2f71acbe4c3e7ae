// A sheet's page: outline the figures that are scored.
import { drawKey, drawMarks, radiusOn } from "./marks.js";
import { SheetView, draw } from "./view.js";

const view = new SheetView(document.querySelector(".sheet-view"));
const marks = JSON.parse(document.getElementById("marks").textContent);
drawMarks(draw("g", {}, view.svg), marks, radiusOn(view));
for (const entry of drawKey()) entry.hidden = !marks.some(({ role }) => role === entry.dataset.role);
