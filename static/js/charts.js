// Draws each chart from the figure that the server put inside it.
const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true };

async function drawAll() {
  for (const plot of document.querySelectorAll(".plot:not([data-started])")) {
    plot.dataset.started = "";
    // Yield first, so that the words at the top of the page show before any chart is worked on.
    await new Promise((resolve) => setTimeout(resolve));
    const { data, layout } = JSON.parse(plot.querySelector("script").textContent);
    await window.Plotly.newPlot(plot, data, layout, CONFIG);
    plot.on("plotly_click", ({ points: [point] }) => {
      if (point.data.meta === "links") location.assign(point.customdata);
    });
    plot.dataset.drawn = "";
    plot.dispatchEvent(new Event("drawn"));
  }
}

drawAll();
// A form that keeps a draft swaps in the server's reply, which may hold a chart.
new MutationObserver((changes) => {
  if (changes.some(({ addedNodes }) => [...addedNodes].some(({ id }) => id === "main"))) drawAll();
}).observe(document.body, { childList: true });
