// The revisions of the image on show.

import { api } from "../api.js";
import { authorship, byId, element, summary } from "./words.js";

const LOAD_AFTER_MS = 150; // not for the images that are only passed through

export function watchHistory(editor) {
  const list = byId("history");
  let timer;

  function row(revision, age) {
    const item = element("li");
    item.append(element("span", { textContent: summary(revision) }), element("small", { textContent: authorship(revision) }));
    const button = { type: "button", className: "quiet", textContent: "Revert", ariaLabel: `Revert to revision ${revision.revision}` };
    if (age && editor.canEdit) item.append(element("button", { ...button, onclick: () => editor.revert(revision) }));
    return item;
  }

  async function load() {
    const { sheet } = editor;
    const history = sheet && (await api("GET", `/api/images/${sheet.record.id}/history/`).catch(() => null));
    if (!history || sheet !== editor.sheet) return;
    list.replaceChildren(...history.results.map(row));
    if (!history.count) list.append(element("li", { className: "muted", textContent: "No revisions yet." }));
  }

  editor.addEventListener("arrive", () => {
    list.replaceChildren();
    clearTimeout(timer);
    timer = setTimeout(load, LOAD_AFTER_MS);
  });
  editor.outbox.addEventListener("saved", ({ detail }) => detail.image.id === editor.sheet?.record.id && load());
}
