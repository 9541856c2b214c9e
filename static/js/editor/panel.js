// The words and controls about the views.

import { SIDES, moved } from "./label.js";
import { byId, element } from "./words.js";

const badge = (textContent, kind = "") => element("span", { className: `badge ${kind}`, textContent });

export class Panel {
  constructor(editor, stage) {
    Object.assign(this, { editor, stage, form: byId("editor").elements });
    editor.addEventListener("arrive", () => this.#arrive());
    editor.addEventListener("change", () => this.#show());
    editor.addEventListener("say", ({ detail }) => this.#say(detail));
    stage.addEventListener("adjust", () => this.#showLook());
    byId("editor").addEventListener("input", ({ target }) => this.#input(target));
    byId("editor").addEventListener("change", ({ target }) => this.#commit(target));
    byId("editor").addEventListener("keydown", (event) => this.#leaveField(event));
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
    }
  }

  #commit(field) {
    const text = field.value.trim();
    if (field.type === "number") this.stage.frame();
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

  #showLook() {
    for (const [name, value] of Object.entries({ ...this.stage.look, predictions: this.stage.predictions })) {
      if (this.form[name]) this.form[name][typeof value === "boolean" ? "checked" : "value"] = value;
    }
  }

  #say(textContent) {
    Object.assign(byId("message"), { textContent, hidden: !textContent });
  }
}
