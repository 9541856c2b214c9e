import { COLOURS, asText, pageData, plot } from "./charts.js";
import { curveAxes, openCases } from "./curves.js";

const DASHES = ["solid", "dash", "dot", "dashdot"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up"];

const { measure, errors, runs, sweeps } = pageData("charts");
const chart = (id) => document.getElementById(id);
const colour = (run) => COLOURS[run.style % COLOURS.length];
const variant = (run, options) => options[Math.floor(run.style / COLOURS.length) % options.length];
const accuracyAxis = { title: { text: `${measure}-eye accuracy at 0.05` }, tickformat: ".0%" };
const timed = runs.filter((run) => run.time.total !== null);
const processors = [...new Set(timed.map((run) => run.processor))];

async function drawCurves() {
  const traces = runs.map((run) => ({
    name: run.name,
    x: errors,
    y: run.curve,
    mode: "lines",
    line: { color: colour(run), dash: variant(run, DASHES), width: run.comparable ? 2.2 : 1 },
    hovertemplate: "%{y:.1%} at e ≤ %{x}",
  }));
  const beside = innerWidth > 900 && { legend: { x: 1.02, y: 1 } };
  await plot(chart("curves"), traces, { ...curveAxes(`${measure}-eye accuracy`), showlegend: innerWidth > 900, ...beside });
  const { query } = chart("board-charts").dataset;
  if (query === undefined) return; // a public board has no images to show
  chart("curves").on("plotly_click", ({ points: [point] }) => openCases(runs[point.curveNumber].id, query, measure, point.x));
}

function drawAgainstTime() {
  const ranked = timed.filter((run) => run.comparable);
  const fronts = processors.map((processor) => {
    const front = ranked.filter((run) => run.pareto && run.processor === processor).sort((a, b) => a.time.total - b.time.total);
    return {
      name: `Pareto front, ${processor}`,
      x: front.map((run) => run.time.total),
      y: front.map((run) => run.accuracy),
      mode: "lines",
      line: { color: "#8c8c8c", width: 1, shape: "hv" },
      hoverinfo: "skip",
    };
  });
  const points = ranked.map((run) => ({
    name: processors.length > 1 ? `${run.name} (${run.processor})` : run.name,
    x: [run.time.total],
    y: [run.accuracy],
    mode: "markers",
    marker: { color: colour(run), symbol: variant(run, SYMBOLS), size: 12 },
    hovertemplate: "%{y:.1%} in %{x:.3r} ms",
  }));
  const xaxis = { title: { text: "median ms an image" }, type: "log", minorloglabels: "complete" };
  plot(chart("accuracy-against-time"), [...fronts, ...points], { xaxis, yaxis: accuracyAxis, showlegend: false });
}

function drawStages() {
  const shown = timed.toSorted((a, b) => a.processor.localeCompare(b.processor) || a.time.total - b.time.total);
  const label = (run) => asText(run.name.length > 34 ? `${run.name.slice(0, 20)}…${run.name.slice(-13)}` : run.name);
  const whole = (run) => run.time.coarse === null; // an outside method may give only its total
  const traces = ["coarse", "refine", ...(shown.some(whole) ? ["total"] : [])].map((stage, index) => ({
    name: stage,
    type: "bar",
    orientation: "h",
    x: shown.map((run) => (whole(run) === (stage === "total") ? run.time[stage] : null)),
    y: shown.map((_, row) => row),
    marker: { color: ["#0b8791", "#e69f00", "#8c8c8c"][index] },
    hovertemplate: "%{x:.3r} ms",
  }));
  const ticktext = shown.map(label);
  // Each processor's runs form a group, under a line that names it.
  const starts = processors.length > 1 ? processors.map((name) => [name, shown.findIndex((run) => run.processor === name) - 0.5]) : [];
  const shapes = starts.map(([name, y]) => ({
    type: "line",
    xref: "paper",
    x0: 0,
    x1: 1,
    y0: y,
    y1: y,
    line: { color: "#8c8c8c", width: 1 },
    label: { text: asText(name), textposition: "end", xanchor: "right", yanchor: "top", font: { size: 11 } },
  }));
  plot(chart("time-per-stage"), traces, {
    barmode: "stack",
    shapes,
    legend: { orientation: "h", yanchor: "bottom", y: 1.02, traceorder: "normal" },
    xaxis: { title: { text: "median ms an image" } },
    yaxis: { tickvals: traces[0].y, ticktext, autorange: "reversed", showgrid: false, zeroline: false },
  });
}

function drawSweep({ parameter, stages, points }, index) {
  const trace = {
    name: stages,
    x: points.map((point) => point.value),
    y: points.map((point) => point.accuracy),
    error_y: {
      array: points.map(({ accuracy, interval }) => interval[1] - accuracy),
      arrayminus: points.map(({ accuracy, interval }) => accuracy - interval[0]),
      thickness: 1,
    },
    mode: "lines+markers",
    hovertemplate: "%{y:.1%} at %{x}",
  };
  plot(chart(`sweep-${index}`), [trace], { xaxis: { title: { text: asText(parameter) } }, yaxis: accuracyAxis });
}

drawCurves();
drawAgainstTime();
drawStages();
sweeps.forEach(drawSweep);
