// Turns the map over when the user says that y grows upward.
const answer = () => document.querySelector("[name=y_up]:checked")?.value;

for (const plot of document.querySelectorAll("[data-y-assumed] .plot")) {
  const turn = () => {
    if (!("drawn" in plot.dataset)) return;
    const upward = [...plot.layout.yaxis.range].sort((a, b) => a - b);
    window.Plotly.relayout(plot, { "yaxis.range": answer() === "up" ? upward : upward.reverse() });
  };
  document.addEventListener("change", ({ target }) => target.name === "y_up" && turn());
  plot.addEventListener("drawn", () => answer() && turn());
  if (answer()) turn();
}
