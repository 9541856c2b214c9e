// Draws a training's curves, and follows them while it runs.

import { api } from "./api.js";
import { COLOURS, plot } from "./charts.js";

const INTERVAL_MS = 1500;
const { url } = document.getElementById("training").dataset;

function traces(curves) {
  return ["training", "validation"].flatMap((kind, colour) =>
    Object.entries(curves)
      .filter(([, curve]) => curve[kind].length)
      .map(([fit, curve], index) => ({
        y: curve[kind],
        x0: 1,
        name: kind,
        legendgroup: kind,
        showlegend: index === 0,
        mode: curve[kind].length > 1 ? "lines" : "markers",
        line: { color: COLOURS[colour], width: fit === "final" ? 2.5 : 1 },
        hovertemplate: `${fit}, epoch %{x}: %{y:.2f} px`,
      })),
  );
}

async function follow() {
  let active = true;
  try {
    const { status, note } = await api("GET", url);
    const curves = await api("GET", `${url}curves/`);
    active = status === "queued" || status === "running";
    Object.assign(document.getElementById("status"), { className: `badge ${status}`, textContent: status });
    document.getElementById("note").textContent = note;
    await plot(document.getElementById("learning-curves"), traces(curves), {
      uirevision: "kept",
      xaxis: { title: { text: "Epoch" }, rangemode: "tozero" },
      yaxis: { title: { text: "Error, px" }, rangemode: "tozero" },
    });
  } catch (error) {
    active = error.status !== 404; // the server may only be restarting
  }
  if (active) setTimeout(follow, INTERVAL_MS);
}

follow();
