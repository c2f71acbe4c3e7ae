// What has been marked on the sheet, with undo. It lives in a form field: see bedside/targets.py.
// An item is null until the clinician has said; then 0, or the sum of WHOLE and BROKEN.

export const WHOLE = 1;
export const BROKEN = 2;
export const plan = JSON.parse(document.getElementById("plan").textContent);
export const { items } = plan;
export const correctMark = (index) => (items[index].figure === "whole" ? WHOLE : BROKEN);

export class Marks {
  #steps;
  #at;

  constructor(field) {
    this.field = field;
    this.load();
  }

  load() {
    [this.#steps, this.#at] = [[this.field.value], 0];
    this.now = JSON.parse(this.field.value);
  }

  /** `change` edits the marks in place, as one step to undo. */
  edit(change) {
    const { now } = this;
    change(now);
    now.repeats = now.repeats.filter((index) => now.items[index] & WHOLE);
    if (JSON.stringify(now) === this.field.value) return;
    this.#steps.splice(this.#at + 1, Infinity, JSON.stringify(now));
    this.step(1);
  }

  canStep(by) {
    return this.#at + by in this.#steps;
  }

  /** Undo (-1) or redo (1). */
  step(by) {
    if (!this.canStep(by)) return;
    this.#at += by;
    this.field.value = this.#steps[this.#at];
    this.now = JSON.parse(this.field.value);
    this.field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** The items that the clinician has not yet spoken for. */
  get open() {
    return [...items.keys()].filter((index) => this.now.items[index] === null);
  }
}
