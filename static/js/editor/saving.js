// Telling the person where their work is.

import { Shelf } from "./shelf.js";
import { byId, counted } from "./words.js";

function state({ outbox, sheet }) {
  const waiting = outbox.entries.length;
  if (waiting && (outbox.trouble || outbox.stopped.size)) return [`${counted(waiting, "change")} waiting`, "warn"];
  if (waiting) return ["Saving…", "muted"];
  return sheet?.touched ? ["Not saved yet", "muted"] : ["All saved", "good"];
}

function explain({ status, message }) {
  const cause = status === 401 ? "You have been signed out." : status ? message : "The server cannot be reached.";
  const kept = "Your work is kept in this browser, and is sent as soon as it can be.";
  return `${cause} ${Shelf.durable ? kept : "Keep this tab open until your work is sent."}`;
}

export function watchSaving(editor) {
  const drafts = () => editor.drafts.values.filter(({ id }) => id !== editor.queue.sheet?.record.id);

  function show() {
    const [textContent, className] = state(editor);
    // Writing the same text again would make a screen reader repeat it.
    if (byId("saving").textContent !== textContent) Object.assign(byId("saving"), { textContent, className });
    Object.assign(byId("drafts"), { hidden: !drafts().length, textContent: counted(drafts().length, "draft") });
    const trouble = (editor.outbox.entries.length && editor.outbox.trouble) || editor.trouble;
    byId("trouble").hidden = !trouble;
    byId("sign-in").hidden = trouble?.status !== 401;
    if (trouble) byId("trouble").firstElementChild.textContent = explain(trouble);
  }

  editor.addEventListener("arrive", show);
  editor.addEventListener("change", show);
  editor.outbox.addEventListener("change", show);
  byId("drafts").addEventListener("click", () => editor.open(drafts()[0].position));
}
