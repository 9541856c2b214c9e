// Small helpers for putting labels into words, and words into the page.

export const byId = (id) => document.getElementById(id);
export const element = (name, properties) => Object.assign(document.createElement(name), properties);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function authorship({ author, created, origin, method }) {
  const when = new Date(created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });
  return `${origin === "accepted" ? `accepted from ${method}` : origin} by ${author}, ${when}`;
}

export function summary(label) {
  const state = (side) => (label[`${side}_state`] === "open" ? "" : ` (${label[`${side}_state`]})`);
  const eye = (side) => `${side[0].toUpperCase()} ${label[side].map((value) => value.toFixed(2)).join(", ")}${state(side)}`;
  const exclusion = label.excluded ? ` · excluded${label.reason && `: ${label.reason}`}` : "";
  return (label.left ? `${eye("right")} · ${eye("left")}` : "No points") + exclusion;
}
