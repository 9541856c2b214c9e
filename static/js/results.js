import { COLOURS, pageData, plot } from "./charts.js";
import { curveAxes, openCases } from "./curves.js";

const { run, errors, curves, offsets } = pageData("charts");
const measures = Object.keys(curves);
const chart = document.getElementById("curves");

const lines = measures.map((measure) => ({
  name: `${measure} eye`,
  x: errors,
  y: curves[measure],
  mode: "lines",
  hovertemplate: "%{y:.1%} at e ≤ %{x}",
}));
await plot(chart, lines, curveAxes("accuracy"));
const { query } = document.getElementById("run-charts").dataset;
chart.on("plotly_click", ({ points: [point] }) => openCases(run, query, measures[point.curveNumber], point.x));

const clouds = Object.entries(offsets).map(([side, [x, y]], index) => ({
  name: `${side} eye`,
  x,
  y,
  mode: "markers",
  marker: { color: [COLOURS[4], COLOURS[0]][index], size: 4, opacity: 0.55 },
  hovertemplate: "%{x}, %{y}",
}));
// Opens on nine answers in ten, so that a few wild ones do not shrink the rest to a dot.
const sizes = clouds.flatMap(({ x, y }) => x.map((_, i) => Math.max(Math.abs(x[i]), Math.abs(y[i])))).sort((a, b) => a - b);
const reach = Math.max(0.03, 1.6 * (sizes[Math.floor(sizes.length * 0.9)] ?? 0));
plot(document.getElementById("signed-errors"), clouds, {
  xaxis: { title: { text: "x, rightwards" }, range: [-reach, reach], zerolinewidth: 2 },
  yaxis: { title: { text: "y, downwards" }, range: [reach, -reach], scaleanchor: "x", zerolinewidth: 2 },
});
