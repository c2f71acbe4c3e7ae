// A sheet's page: outline the figures that are scored.
import { draw } from "./drawing.js";
import { drawKey, drawMarks, radiusOn } from "./marks.js";
import { SheetView } from "./view.js";

const view = new SheetView(document.querySelector(".sheet-view"));
const marks = JSON.parse(document.getElementById("marks").textContent);
drawMarks(draw(view.svg, "g"), marks, radiusOn(view));
drawKey();
