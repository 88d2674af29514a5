// Draws each figure at the width of its box, and again when that changes.
Object.assign(modules["vega-dataflow"].transforms,
  modules["vega-transforms"], modules["vega-view-transforms"], modules["vega-encode"]);

const views = new WeakMap();

async function draw(figure) {
  const box = figure.querySelector(".drawing");
  const width = box.clientWidth;
  if (views.get(figure)?.width === width) return;
  const data = JSON.parse(figure.querySelector("script").textContent);
  const runtime = modules["vega-parser"].parse(specifications[data.kind](data, width), theme);
  const view = new modules["vega-view"].View(runtime, { renderer: "svg", container: box });
  views.get(figure)?.view.finalize();
  views.set(figure, { view, width });
  await view.runAsync();
}

async function drawAll() {
  for (const figure of document.querySelectorAll("figure")) await draw(figure);
}

// Scripts that print or test the page can await this.
window.drawn = drawAll();
window.addEventListener("resize", () => (window.drawn = window.drawn.then(drawAll)));
