// When the server will not take a save, the person decides. A conflict shows both versions on the eyes.

import { SIDES, distance } from "./label.js";
import { Picture } from "./pictures.js";
import { View } from "./view.js";
import { authorship, byId, summary } from "./words.js";

export function watchConflicts(editor) {
  const { outbox, queue } = editor;
  const dialog = byId("conflict");
  let chain, views;

  async function illustrate(image, mine, theirs) {
    views ??= SIDES.map((side) => new View(dialog.querySelector(`[data-view=${side}]`)));
    for (const view of views) Object.assign(view, { picture: null }).mark([]);
    const base = mine.left ? mine : theirs;
    if (!base.left) return;
    if (!queue.sheets.has(image.position)) await queue.read([image.position]);
    const picture = new Picture(queue.sheets.get(image.position).record);
    await picture.load(base);
    for (const [i, side] of SIDES.entries()) {
      const [a, b] = [mine[side] ?? base[side], theirs[side] ?? base[side]];
      const span = Math.max(0.4 * distance(base.left, base.right), 1.5 * distance(a, b));
      Object.assign(views[i], { picture, centre: a.map((value, axis) => (value + b[axis]) / 2), span: [span, span] });
      const marks = [{ point: theirs[side], kind: "opinion", name: "theirs" }, { point: mine[side], kind: side }];
      views[i].mark(marks.filter(({ point }) => point));
      views[i].draw();
    }
  }

  function ask() {
    if (dialog.open || !outbox.stopped.size) return;
    [chain] = outbox.stopped.keys();
    const { theirs, refusal } = outbox.stopped.get(chain);
    const { image, label } = outbox.chain(chain).at(-1);
    dialog.querySelector("h2").textContent = `${image.path} ${theirs ? "was changed while you worked on it" : "could not be saved"}`;
    for (const part of dialog.querySelectorAll("[data-when]")) part.hidden = (part.dataset.when === "stale") !== Boolean(theirs);
    byId("refusal").textContent = refusal ?? "";
    dialog.returnValue = "";
    dialog.showModal();
    dialog.focus(); // not a button: an Enter meant for the next image must decide nothing
    if (!theirs) return;
    byId("mine").textContent = summary(label);
    byId("theirs").textContent = `${summary(theirs)}${theirs.author ? `, ${authorship(theirs)}` : ""}`;
    illustrate(image, label, theirs).catch(() => {}); // the figures alone are enough to decide by
  }

  dialog.addEventListener("close", () => {
    if (dialog.returnValue) editor.settle(chain, dialog.returnValue === "mine");
    ask();
  });
  outbox.addEventListener("stopped", ask);
}
