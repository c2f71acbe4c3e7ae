// What the patient has done so far. It is kept on the device at once, and copied to the server
// whenever there is a network, so that neither a reload nor the end of a sign-in loses it.

const COPY_EVERY_MS = 3000;

export class Log {
  #copied;
  #since = null;
  finishing = false; // the reply to Finish then decides where the page goes

  constructor(plan, form) {
    this.form = form;
    this.key = `screen-log ${plan.id}`;
    this.url = plan.progress_url;
    const onDevice = () => JSON.parse(localStorage.getItem(this.key));
    this.state = onDevice()?.edits >= plan.log.edits ? onDevice() : plan.log;
    // The test may have been carried on in another tab, whose taps this one must not overwrite.
    const catchUp = () => onDevice()?.edits > this.state.edits && location.reload();
    for (const name of ["focus", "pointerdown"]) addEventListener(name, catchUp);
    this.#copied = plan.log.edits;
    if (plan.lock) setInterval(() => this.copy(), COPY_EVERY_MS);
  }

  /** The taps of the part that is under way. */
  get taps() {
    return this.state.parts.at(-1);
  }

  beginPart(wide) {
    if (!this.state.parts.length) this.state.began = Date.now();
    this.state.parts.push([]);
    Object.assign(this.state, { clock_ms: 0, wide });
    this.keep();
  }

  startClock() {
    this.#since = performance.now() - this.state.clock_ms;
  }

  stopClock() {
    if (this.#since === null) return;
    this.keep();
    this.#since = null;
  }

  add(time, { x, y }) {
    const round = (value) => Number(value.toPrecision(6));
    this.taps.push([Math.max(0, Math.round(time - this.#since)), round(x), round(y)]);
    this.keep();
  }

  keep() {
    if (this.#since !== null) this.state.clock_ms = Math.round(performance.now() - this.#since);
    this.state.edits += 1;
    localStorage.setItem(this.key, JSON.stringify(this.state));
  }

  forget() {
    localStorage.removeItem(this.key);
  }

  /** Posts the log with `fields`. Resolves to null when the network is down. */
  send(url, fields) {
    const { began, ...state } = this.state;
    const age = began ? Math.max(0, Date.now() - began) : null;
    const body = new URLSearchParams({
      ...fields,
      csrfmiddlewaretoken: this.form.elements.csrfmiddlewaretoken.value,
      log: JSON.stringify({ ...state, age_ms: age }),
    });
    const signal = AbortSignal.timeout(20_000);
    return fetch(url, { method: "POST", body, redirect: "manual", signal }).catch(() => null);
  }

  async copy() {
    const { edits } = this.state;
    if (edits === this.#copied || this.finishing) return;
    const response = await this.send(this.url, {});
    if (response?.ok) this.#copied = edits;
    // Someone has signed in afresh, so the patient must not go on until it is locked again.
    if (!this.finishing && [403, 409].includes(response?.status)) location.reload();
  }
}
