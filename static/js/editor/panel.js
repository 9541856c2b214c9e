// The words and controls about the views.

import { api } from "../api.js";
import { SIDES, moved } from "./label.js";
import { Shelf } from "./shelf.js";

const HISTORY_AFTER_MS = 150;

export const byId = (id) => document.getElementById(id);
export const element = (name, properties) => Object.assign(document.createElement(name), properties);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function authorship({ author, created, origin, method }) {
  const when = new Date(created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return `${origin === "accepted" ? `accepted from ${method}` : origin} by ${author}, ${when}`;
}

const badge = (textContent, kind = "") => element("span", { className: `badge ${kind}`, textContent });

export class Panel {
  #history;

  constructor(editor, stage) {
    Object.assign(this, { editor, stage, form: byId("editor").elements });
    editor.addEventListener("arrive", () => this.#arrive());
    editor.addEventListener("change", () => this.#show());
    editor.addEventListener("say", ({ detail }) => this.#say(detail));
    editor.outbox.addEventListener("change", () => this.#showSaving());
    editor.outbox.addEventListener("saved", ({ detail }) => detail.image.id === editor.sheet?.record.id && this.#loadHistory());
    stage.addEventListener("adjust", () => this.#showLook());
    byId("editor").addEventListener("input", ({ target }) => this.#input(target));
    byId("editor").addEventListener("change", ({ target }) => this.#commit(target));
    byId("editor").addEventListener("keydown", (event) => this.#leaveField(event));
    byId("drafts").addEventListener("click", () => editor.open(this.#otherDrafts()[0].position));
    this.#showLook();
  }

  #input({ name, type, value, checked, valueAsNumber }) {
    const { editor, stage } = this;
    const [side, part] = name.split("_");
    if (name in stage.look) stage.adjust({ [name]: type === "checkbox" ? checked : valueAsNumber });
    else if (name === "predictions") stage.togglePredictions();
    else if (name === "excluded") editor.edit((label) => ({ ...label, excluded: checked, reason: "" }));
    else if (name === "reason") editor.edit((label) => ({ ...label, reason: value.trim() }), name);
    else if (part === "state") editor.edit((label) => ({ ...label, [name]: value }));
    else if (type === "number" && Number.isFinite(valueAsNumber)) {
      editor.edit((label) => moved(label, side, (label[side] ?? stage.views[side].centre).with("xy".indexOf(part), valueAsNumber)), name);
      stage.follow();
    }
  }

  #commit(field) {
    const text = field.value.trim();
    if (field.name === "subject") this.editor.describe({ subject: text });
    if (field.name === "tag" && text) {
      field.value = "";
      this.editor.describe({ add_tags: [text] });
    }
  }

  #leaveField(event) {
    if (!event.target.matches("input") || !["Enter", "Escape"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    this.stage.focus();
  }

  #arrive() {
    // A field with the focus is never overwritten, so it would go on showing the image that has just gone.
    if (document.activeElement.matches(".editor input")) this.stage.focus();
    this.#say("");
    this.#show();
    byId("history").replaceChildren();
    clearTimeout(this.#history);
    this.#history = setTimeout(() => this.#loadHistory(), HISTORY_AFTER_MS);
  }

  #show() {
    const { queue, sheet, canEdit } = this.editor;
    const total = queue.positions.length;
    byId("place").textContent = `${Math.min(queue.index + 1, total).toLocaleString("en")} of ${total.toLocaleString("en")}`;
    byId("path").textContent = queue.sheet?.record.path ?? "";
    byId("finished").hidden = !queue.finished;
    byId("editor").ariaBusy = !sheet && !queue.finished;
    for (const fieldset of document.querySelectorAll("fieldset[data-edits]")) fieldset.disabled = !sheet || !canEdit;
    byId("badges").replaceChildren(...(sheet ? this.#badges(sheet) : []));
    this.#showSaving();
    if (!sheet) return;
    const { label, record } = sheet;
    const values = { reason: label.reason, subject: record.subject };
    for (const side of SIDES) {
      this.form[`${side}_state`].value = label[`${side}_state`];
      for (const [i, axis] of ["x", "y"].entries()) values[`${side}_${axis}`] = label[side]?.[i].toFixed(2) ?? "";
    }
    for (const [name, value] of Object.entries(values)) if (this.form[name] !== document.activeElement) this.form[name].value = value;
    this.form.excluded.checked = label.excluded;
    this.form.reason.hidden = !label.excluded;
    if (byId("tags").textContent !== record.tags.join("")) byId("tags").replaceChildren(...record.tags.map((tag) => this.#tag(tag)));
  }

  #badges({ label, record, saved, touched }) {
    const faults = saved.revision === record.label.revision && !touched ? record.faults : [];
    return [
      label.unconfirmed.length && badge("Unconfirmed suggestion", "warn"),
      !label.left && !label.right && !label.excluded && badge("Unlabelled: click both eyes on the face"),
      label.excluded && badge("Excluded"),
      touched && badge("Changed", "running"),
      record.taken_by && badge(`${record.taken_by} has this image`, "warn"),
      ...faults.map((fault) => badge(fault, "bad")),
    ].filter(Boolean);
  }

  #tag(tag) {
    const onclick = () => this.editor.describe({ remove_tags: [tag] });
    return element("button", { type: "button", className: "tag", textContent: tag, ariaLabel: `Remove the tag ${tag}`, onclick });
  }

  #otherDrafts() {
    return this.editor.drafts.values.filter(({ id }) => id !== this.editor.queue.sheet?.record.id);
  }

  #showSaving() {
    const { outbox, sheet } = this.editor;
    const trouble = (outbox.entries.length && outbox.trouble) || this.editor.trouble;
    const waiting = outbox.entries.length;
    const [text, kind] = waiting
      ? trouble || outbox.stopped.size
        ? [`${counted(waiting, "change")} waiting`, "warn"]
        : ["Saving…", "muted"]
      : sheet?.touched
        ? ["Not saved yet", "muted"]
        : ["All saved", "good"];
    if (byId("saving").textContent !== text) Object.assign(byId("saving"), { textContent: text, className: kind });
    const drafts = this.#otherDrafts().length;
    Object.assign(byId("drafts"), { hidden: !drafts, textContent: counted(drafts, "draft") });
    byId("trouble").hidden = !trouble;
    byId("sign-in").hidden = trouble?.status !== 401;
    if (!trouble) return;
    const cause = trouble.status === 401 ? "You have been signed out." : trouble.status ? trouble.message : "The server cannot be reached.";
    const kept = Shelf.durable ? "Your work is kept in this browser, and is sent as soon as it can be." : "Keep this tab open until your work is sent.";
    byId("trouble").firstElementChild.textContent = `${cause} ${kept}`;
  }

  #showLook() {
    for (const [name, value] of Object.entries({ ...this.stage.look, predictions: this.stage.predictions })) {
      if (this.form[name]) this.form[name][typeof value === "boolean" ? "checked" : "value"] = value;
    }
  }

  #say(textContent) {
    Object.assign(byId("message"), { textContent, hidden: !textContent });
  }

  async #loadHistory() {
    const { editor } = this;
    const { sheet } = editor;
    const history = sheet && (await api("GET", `/api/images/${sheet.record.id}/history/`).catch(() => null));
    if (!history || sheet !== editor.sheet) return;
    const rows = history.results.map((revision, age) => {
      const row = element("li", { value: revision.revision });
      const points = revision.left ? SIDES.map((side) => revision[side].map((value) => value.toFixed(2)).join(", ")).join(" · ") : "No points";
      row.append(element("span", { textContent: revision.excluded ? `${points} · excluded` : points }), element("small", { textContent: authorship(revision) }));
      const revert = { type: "button", className: "quiet", textContent: "Revert", ariaLabel: `Revert to revision ${revision.revision}` };
      if (age && editor.canEdit) row.append(element("button", { ...revert, onclick: () => editor.revert(revision) }));
      return row;
    });
    byId("history").replaceChildren(...(rows.length ? rows : [element("li", { className: "muted", textContent: "No revisions yet." })]));
  }
}
