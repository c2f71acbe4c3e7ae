// A sheet's picture with an SVG over it in the layout's own units. Markup: sheets/view.html.
// Zooming widens the SVG inside a scrolling frame, so panning is the browser's own.
const ZOOMS = [1, 1.5, 2, 3, 4];

export class SheetView {
  #step = 0;

  constructor(root) {
    this.frame = root.querySelector(".sheet-frame");
    this.svg = root.querySelector("svg");
    ({ width: this.width, height: this.height } = this.svg.viewBox.baseVal);
    for (const button of root.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => this.zoom(Number(button.dataset.zoom)));
    }
  }

  // Where a pointer event fell on the sheet.
  point({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return this.within({ x, y });
  }

  within({ x, y }) {
    return { x: Math.min(Math.max(x, 0), this.width), y: Math.min(Math.max(y, 0), this.height) };
  }

  // A place in words, for a screen reader.
  describe({ x, y }) {
    return `${Math.round((100 * x) / this.width)}% from the left, ${Math.round((100 * y) / this.height)}% down`;
  }

  // The sheet's units to one pixel of the screen, at the present zoom.
  get pixel() {
    return 1 / this.svg.getScreenCTM().a;
  }

  // One step in (1) or out (-1), about the middle of what is showing.
  zoom(by) {
    const { frame } = this;
    const box = frame.getBoundingClientRect();
    const middle = this.point({ clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 });
    this.#step = Math.min(Math.max(this.#step + by, 0), ZOOMS.length - 1);
    this.svg.style.width = `${100 * ZOOMS[this.#step]}%`;
    frame.scrollTo(middle.x / this.pixel - frame.clientWidth / 2, middle.y / this.pixel - frame.clientHeight / 2);
  }

  // Scroll no further than is needed to bring a place into sight.
  reveal({ x, y }) {
    const { frame } = this;
    const margin = 40;
    const least = (now, at, size) => Math.min(Math.max(now, at + margin - size), at - margin);
    frame.scrollTo(
      least(frame.scrollLeft, x / this.pixel, frame.clientWidth),
      least(frame.scrollTop, y / this.pixel, frame.clientHeight),
    );
  }
}
