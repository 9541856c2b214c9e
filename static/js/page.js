// Behaviour that any page gets from attributes:
//   <form data-api="POST /api/runs/" [data-then="/runs/{id}/" | "stay"] [data-confirm="..."]>  sends itself, then reloads
//   <form data-submit-on-change>   for filters
//   <div id="..." data-live[="url"]>   is replaced by its fresh self for as long as it has the attribute
//   <div data-reload-after-jobs>   reloads the page when one of the dataset's jobs ends

import { api } from "./api.js";

const FIRST_WAIT_MS = 100;
const LIVE_INTERVAL_MS = 700;

// A field called "dataset" hides `form.dataset`.
const setting = (form, name) => form.getAttribute(`data-${name}`);

async function send(form, button) {
  const [method, url] = setting(form, "api").split(" ");
  const body = method === "DELETE" ? undefined : new FormData(form, button);
  form.querySelector("[role=alert]")?.remove();
  if (button) button.disabled = true;
  try {
    const answer = await api(method, url, body);
    form.dispatchEvent(new CustomEvent("answered", { detail: answer, bubbles: true }));
    const then = setting(form, "then");
    if (!then) location.reload();
    else if (then !== "stay") location.assign(then.replace(/{(\w+)}/g, (_, key) => encodeURIComponent(answer[key])));
  } catch (error) {
    const textContent = error.status ? error.message : "The server cannot be reached. Try again in a moment.";
    form.append(Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent }));
  } finally {
    if (button) button.disabled = false;
    form.dispatchEvent(new Event("settled"));
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!setting(form, "api") || event.defaultPrevented) return;
  event.preventDefault();
  if (!setting(form, "confirm") || confirm(setting(form, "confirm"))) send(form, event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-submit-on-change]")) target.form.requestSubmit();
});

async function refresh(region) {
  const response = await fetch(region.dataset.live || location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(region.id);
  if (!fresh || fresh.isEqualNode(region)) return;
  const ended = region.dataset.jobs?.split(" ").some((job) => job && !fresh.dataset.jobs.split(" ").includes(job));
  const typing = document.activeElement.matches("main :is(input, textarea)");
  if (ended && !typing && document.querySelector("[data-reload-after-jobs]")) return location.reload();
  const focused = document.activeElement.id;
  region.replaceWith(fresh);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** Eagerly at first, since small jobs end at once. */
async function keepLive(waited) {
  if (!document.hidden) await Promise.allSettled([...document.querySelectorAll("[data-live]")].map(refresh));
  const wait = Math.min(waited * 1.3, LIVE_INTERVAL_MS);
  setTimeout(keepLive, wait, wait);
}

setTimeout(keepLive, FIRST_WAIT_MS, FIRST_WAIT_MS);

// On a narrow screen the tabs scroll sideways.
const tab = document.querySelector(".tabs [aria-current]");
tab?.parentElement.scrollTo({ left: tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2 });
