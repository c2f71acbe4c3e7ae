// Plays the search path back on its chart, with the patient's own timing speeded up.

const SPEED = 4;
const LONGEST_MS = 60_000; // a longer search is speeded up further

const section = document.getElementById("search");
const plot = section.querySelector(".plot");
const controls = section.querySelector(".replay");
const [button, slider, caption] = controls.children;
plot.after(controls);

if (!("drawn" in plot.dataset)) await new Promise((drawn) => plot.addEventListener("drawn", drawn));
const index = plot.data.findIndex((trace) => trace.meta === "path");
const { x, y, customdata: seconds } = plot.data[index];
const speed = Math.max(SPEED, (1000 * seconds.at(-1)) / LONGEST_MS);
let timer = null;

function show(marks) {
  slider.value = marks;
  caption.textContent = `Mark ${marks} of ${x.length}, at ${seconds[marks - 1].toFixed(1)} s`;
  slider.ariaValueText = caption.textContent;
  const upTo = (all) => [all.slice(0, marks), [all[marks - 1]]];
  window.Plotly.restyle(plot, { x: upTo(x), y: upTo(y) }, [index, index + 1]);
}

function stop() {
  clearInterval(timer);
  timer = null;
  button.textContent = "Replay";
}

function play() {
  const from = slider.valueAsNumber < x.length ? slider.valueAsNumber : 1;
  const zero = performance.now() - (1000 * seconds[from - 1]) / speed;
  button.textContent = "Pause";
  show(from);
  timer = setInterval(() => {
    const now = ((performance.now() - zero) * speed) / 1000;
    const marks = seconds.findLastIndex((time) => time <= now) + 1;
    if (marks > slider.valueAsNumber) show(marks);
    if (marks === x.length) stop();
  }, 50);
}

button.addEventListener("click", () => (timer ? stop() : play()));
slider.addEventListener("input", () => {
  stop();
  show(slider.valueAsNumber);
});
slider.max = x.length;
show(x.length);
controls.hidden = false;
