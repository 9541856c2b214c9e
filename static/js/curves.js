// What the accuracy curves of a leaderboard and of one run share.

export const curveAxes = (title) => ({
  xaxis: { title: { text: "normalised error e" }, range: [0, 0.25], dtick: 0.05 },
  yaxis: { title: { text: title }, range: [0, 1.02], tickformat: ".0%" },
  hovermode: "closest",
});

export function openCases(run, query, measure, above) {
  const parameters = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(query)), measure, above });
  location.assign(`/runs/${run}/images/?${parameters}`);
}
