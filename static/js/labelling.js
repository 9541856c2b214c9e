import { pageData, plot } from "./charts.js";

const { thresholds, ...curves } = pageData("curves");
const traces = Object.entries(curves).map(([measure, y]) => ({ x: thresholds, y, name: `${measure} eye`, mode: "lines" }));

plot(document.getElementById("agreement"), traces, {
  hovermode: "x unified",
  xaxis: { title: { text: "Difference, in eye distances" } },
  yaxis: { title: { text: "Images within it" }, tickformat: ".0%", hoverformat: ".1%", range: [0, 1.02] },
});
