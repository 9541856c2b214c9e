// Everything that a key or a button does. The list behind "?" is made from this table.

import { other } from "./label.js";
import { byId, element } from "./words.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP = 1.15;

function commands(editor, stage) {
  const state = (value) => () => editor.edit((label) => ({ ...label, [`${editor.side}_state`]: value }));
  const scale = (name) => (event) => stage.adjust({ [name]: stage.look[name] * (event.shiftKey || event.key === "[" ? 1 / STEP : STEP) });
  const nudge = (pixels) => (event) => stage.nudge(...ARROWS[event.key].map((way) => way * pixels));
  const changeEye = () => {
    editor.select(other(editor.side));
    stage.focus();
  };
  return {
    confirm: [["Enter"], "Save, or confirm, and go on", (event) => event.repeat || editor.confirm()],
    next: [["N", "PageDown"], "Next image. Saves your changes, confirms nothing", () => editor.step(1)],
    previous: [["P", "PageUp"], "Previous image", () => editor.step(-1)],
    skip: [["S"], "Skip. Changes stay a draft", () => editor.skip()],
    eye: [["Tab"], "Change eye (Shift+Tab leaves the views)", changeEye],
    nudge: [["Arrows"], "Nudge by 1 px", nudge(1)],
    fine: [["Shift+Arrows"], "Nudge by 0.25 px", nudge(0.25)],
    finest: [["Alt+Arrows"], "Nudge by 0.05 px", nudge(0.05)],
    coarse: [["Ctrl+Arrows"], "Move by 10 px", nudge(10)],
    snap: [["G"], "Snap this eye to the pupil", () => editor.snap()],
    swap: [["W"], "Swap left and right", () => editor.swap()],
    undo: [["Ctrl+Z"], "Undo, also on earlier images", () => editor.undo()],
    redo: [["Ctrl+Shift+Z", "Ctrl+Y"], "Redo", () => editor.redo()],
    discard: [["Escape"], "Discard the changes to this image", () => editor.discard()],
    open: [["O"], "This eye is open", state("open")],
    closed: [["C"], "This eye is closed", state("closed")],
    hidden: [["H"], "This eye is hidden", state("hidden")],
    exclude: [["X"], "Exclude the image, or include it again", () => editor.edit((label) => ({ ...label, excluded: !label.excluded, reason: "" }))],
    tag: [["T"], "Add a tag", () => byId("new-tag").focus()],
    closer: [["+", "="], "Zoom in (or the wheel; Shift+drag pans)", () => stage.zoom(1.4)],
    farther: [["-"], "Zoom out", () => stage.zoom(1 / 1.4)],
    reset: [["0"], "Reset the views", () => stage.reset()],
    brightness: [["B", "Shift+B"], "Brighter, darker", scale("brightness")],
    contrast: [["K", "Shift+K"], "More contrast, less", scale("contrast")],
    smooth: [["F"], "Smoothing on or off", () => stage.adjust({ smooth: !stage.look.smooth })],
    guide: [["I"], "Iris circle on or off", () => stage.adjust({ guide: !stage.look.guide })],
    iris: [["[", "]"], "Smaller circle, larger", scale("iris")],
    predictions: [["M"], "Show or hide the methods' predictions", () => stage.togglePredictions()],
    help: [["?"], "This list", () => byId("keys").showModal()],
  };
}

function keyName({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (/^[^a-z]$/i.test(key)) return (ctrlKey || metaKey) && !altKey ? "" : key; // a symbol may need Shift or AltGr
  const name = key in ARROWS ? "Arrows" : key.length === 1 ? key.toUpperCase() : key;
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", name].filter(Boolean).join("+");
}

/** Whether the focused control needs this key for itself. */
function reserved(target, name) {
  if (target.matches("input:not([type=checkbox], [type=radio], [type=range])")) return true;
  return target.matches("a, button, input, summary") && /Enter|Tab|Arrows/.test(name);
}

export function bindCommands(editor, stage) {
  const table = commands(editor, stage);
  const run = (command, event) => {
    command.at(-1)(event);
    if ([table.swap, table.undo, table.redo, table.discard].includes(command)) stage.follow();
  };

  document.addEventListener("keydown", (event) => {
    const name = keyName(event);
    const command = Object.values(table).find(([keys]) => keys.includes(name));
    if (!command || event.defaultPrevented || document.querySelector("dialog[open]") || reserved(event.target, name)) return;
    event.preventDefault();
    run(command, event);
  });

  document.addEventListener("click", (event) => {
    const { command: name, side } = event.target.closest("[data-command]")?.dataset ?? {};
    if (side) editor.select(side);
    // After a pointer has used a control, Enter and the arrows belong to the eyes again.
    if (event.detail && event.target.closest(".editor :is(button, .choice, [type=range])")) setTimeout(() => document.querySelector("dialog[open]") || stage.focus());
    if (name) run(table[name], event);
  });

  for (const [keys, text] of Object.values(table)) {
    const term = document.createElement("dt");
    term.append(...keys.map((key) => element("kbd", { textContent: key })));
    document.querySelector("#keys dl").append(term, element("dd", { textContent: text }));
  }
}
