// Plotly, themed like the page. Needs <script defer src="plotly/plotly.min.js"> before the module that imports it.

/** Okabe and Ito's palette, with its yellow and black replaced by colours that show on both themes. */
export const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a63d2", "#8c8c8c"];

export const pageData = (id) => JSON.parse(document.getElementById(id).textContent);

/** Plotly reads tags in any text, and %{...} in templates. */
export const asText = (text) => String(text).replace(/[&<>%]/g, (character) => `&#${character.charCodeAt(0)};`);

function themed(element, layout, forPaper = false) {
  const { color, borderTopColor, fontFamily } = getComputedStyle(element.closest(".card") ?? element);
  const [text, line, paper] = forPaper ? ["#000", "#ddd", "#fff"] : [color, borderTopColor, "rgba(0,0,0,0)"];
  const axis = { gridcolor: line, linecolor: line, zerolinecolor: line, automargin: true };
  return {
    margin: { l: 10, r: 16, t: 10, b: 10 },
    font: { color: text, family: fontFamily, size: 12 },
    paper_bgcolor: paper,
    plot_bgcolor: paper,
    colorway: COLOURS,
    hoverlabel: { namelength: -1 },
    legend: { orientation: "h", yanchor: "bottom", y: 1.02, x: 0 },
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
}

const drawn = new Map();

/** Draw or redraw. Trace names are escaped here; pass any other text of users through `asText`. */
export function plot(element, traces, layout = {}) {
  const data = traces.map((trace) => ({ ...trace, name: asText(trace.name ?? "") }));
  drawn.set(element, { data, layout });
  const config = { responsive: true, displayModeBar: false, showSendToCloud: false };
  return Plotly.react(element, data, themed(element, layout), config);
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const [element, { data, layout }] of drawn) Plotly.react(element, data, themed(element, layout));
});

// <button data-save="svg" data-chart="its-id"> downloads the chart in colours for paper.
document.addEventListener("click", ({ target: { dataset } }) => {
  if (!dataset?.save) return;
  const element = document.getElementById(dataset.chart);
  const { data, layout } = drawn.get(element);
  const figure = { data, layout: themed(element, { ...layout, showlegend: data.length > 1 }, true) };
  const scale = dataset.save === "png" ? 3 : 1;
  Plotly.downloadImage(figure, { format: dataset.save, filename: dataset.chart, width: 900, height: 560, scale });
});
