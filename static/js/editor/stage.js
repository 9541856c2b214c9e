// The three views: the whole face, and each eye magnified.

import { api } from "../api.js";
import { listen } from "./gestures.js";
import { SIDES, distance, other } from "./label.js";
import { Shelf } from "./shelf.js";
import { View } from "./view.js";

/** The region that an eye's view holds at zoom 1, in eye distances. */
const EYE_SPAN = [0.62, 0.38];
const LOOK = { zoom: 1, smooth: true, brightness: 1, contrast: 1, guide: true, iris: 0.095 };
const RANGES = { zoom: [0.2, 200], brightness: [0.4, 4], contrast: [0.4, 4], iris: [0.02, 0.2] };

const clamp = (value, [least, most]) => Math.min(Math.max(value, least), most);

export class Stage extends EventTarget {
  /** Hidden whenever the page opens, so that truth does not drift toward the methods being judged. */
  predictions = false;
  #shelf = new Shelf("editor");
  #unit = 1;

  /** `labelling` is the id of a second labelling to show beside the labels, or null. */
  constructor(root, editor, labelling) {
    super();
    Object.assign(this, { root, editor, labelling });
    this.look = { ...LOOK, ...this.#shelf.get("look") };
    this.views = Object.fromEntries(["face", ...SIDES].map((name) => [name, new View(root.querySelector(`[data-view=${name}]`))]));
    for (const [name, view] of Object.entries(this.views)) {
      listen(view, { grab: (point) => this.#grab(name, point), zoom: (factor, anchor) => this.zoom(factor, name, anchor) });
    }
    for (const side of SIDES) this.views[side].canvas.addEventListener("focus", () => editor.select(side));
    editor.addEventListener("arrive", () => this.frame());
    editor.addEventListener("change", () => this.#mark());
    this.adjust({});
  }

  focus() {
    this.views[this.editor.side].canvas.focus({ preventScroll: true });
  }

  /** Aim every view at the current image. */
  frame() {
    const { sheet } = this.editor;
    for (const view of Object.values(this.views)) view.picture = sheet?.picture;
    if (sheet) {
      const { width, height } = sheet.record;
      Object.assign(this.views.face, { centre: [width / 2, height / 2], span: [width, height], zoom: 1 });
      this.#aimEyes();
    }
    this.#draw();
    this.#fetchOpinions();
  }

  adjust(changes) {
    for (const [name, value] of Object.entries(changes)) this.look[name] = RANGES[name] ? clamp(value, RANGES[name]) : value;
    const { brightness, contrast, smooth } = this.look;
    for (const view of Object.values(this.views)) {
      view.smooth = smooth;
      view.canvas.style.filter = brightness === 1 && contrast === 1 ? "" : `brightness(${brightness}) contrast(${contrast})`;
    }
    this.#shelf.set("look", this.look);
    this.#draw();
    this.dispatchEvent(new Event("adjust"));
  }

  reset() {
    this.adjust({ zoom: 1, brightness: 1, contrast: 1 });
    this.frame();
  }

  togglePredictions() {
    this.predictions = !this.predictions;
    this.adjust({});
    this.#fetchOpinions();
  }

  /** The eyes zoom together, each about its point unless the pointer is over it. */
  zoom(factor, name, anchor) {
    const { face } = this.views;
    if (name === "face") return face.zoomTo(clamp(face.zoom * factor, [1, RANGES.zoom[1]]), anchor);
    const zoom = clamp(this.look.zoom * factor, RANGES.zoom);
    for (const side of SIDES) {
      const view = this.views[side];
      view.zoomTo(zoom, side === name ? anchor : (this.editor.sheet?.label[side] ?? view.centre));
    }
    this.adjust({ zoom });
  }

  nudge(dx, dy) {
    const { side, sheet } = this.editor;
    if (!sheet) return;
    const view = this.views[side];
    const [x, y] = sheet.label[side] ?? view.centre;
    this.editor.place(side, [x + dx, y + dy]);
    this.follow();
  }

  /** Bring back into view a point that has left it. */
  follow() {
    const label = this.editor.sheet?.label;
    if (!SIDES.some((side) => label?.[side] && !this.views[side].shows(label[side]))) return;
    this.#aimEyes();
    this.#draw();
  }

  #aimEyes() {
    const { label, record } = this.editor.sheet;
    const apart = label.left && label.right && distance(label.left, label.right);
    this.#unit = apart ? Math.max(apart, 8) : record.width / 3;
    for (const side of SIDES) {
      const way = side === "left" ? 1 : -1;
      const [x, y] = label[other(side)] ?? [record.width / 2 - (way * this.#unit) / 2, record.height * 0.45];
      const centre = label[side] ?? [x + way * this.#unit, y];
      Object.assign(this.views[side], { centre, span: EYE_SPAN.map((share) => share * this.#unit), zoom: this.look.zoom });
    }
  }

  #grab(name, point) {
    const { editor } = this;
    const { sheet } = editor;
    const side = name === "face" ? editor.sideAt(point) : name;
    const gesture = Symbol();
    const move = (to) => {
      if (sheet !== editor.sheet) return; // a drag never carries over to the next image
      editor.place(side, [clamp(to[0], [0, sheet.record.width]), clamp(to[1], [0, sheet.record.height])], gesture);
      if (name !== "face") return;
      this.#aimEyes();
      this.#draw();
    };
    return { from: sheet.label[side], move };
  }

  async #fetchOpinions() {
    const { sheet } = this.editor;
    if (!sheet || sheet.opinions || !(this.predictions || this.labelling)) return;
    try {
      sheet.opinions = await api("GET", `/api/images/${sheet.record.id}/opinions/`);
      this.#mark();
    } catch {
      this.editor.say("The predictions could not be loaded.");
    }
  }

  #draw() {
    this.#mark();
    for (const view of Object.values(this.views)) view.draw();
  }

  #mark() {
    const { sheet, side: active } = this.editor;
    const own = SIDES.filter((side) => sheet?.label[side]).map((side) => {
      const { label } = sheet;
      const kind = `${side} ${label[`${side}_state`]} ${label.unconfirmed.includes(side) ? "unconfirmed" : ""}`;
      return { point: label[side], kind, side };
    });
    const shown = (sheet?.opinions ?? []).filter(({ labelling }) => this.predictions || (labelling && labelling === this.labelling));
    const radius = this.look.guide && this.look.iris * this.#unit;
    this.views.face.mark(own);
    for (const side of SIDES) {
      const view = this.views[side];
      const others = shown.filter((each) => each[side]).map((each) => ({ point: each[side], kind: "opinion", name: each.name }));
      view.mark([...others, ...own.map((mark) => ({ ...mark, radius }))]);
      view.frame.classList.toggle("active", side === active);
    }
  }
}
