// Mouse, pen and fingers on a view.
// A click or a drag places the point; the wheel zooms; another button, or Shift, pans.
// A tap places it too, but a finger's drag moves it from where it is, so the finger hides nothing. Two fingers zoom and pan.

const TAP_SLOP = 6;

const middle = (a, b) => ({ clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 });
const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** `on.grab(point)` answers with `{ from, move(point) }` for the eye that is meant; `on.zoom(factor, anchor)` zooms. */
export function listen(view, on) {
  const { canvas } = view;
  const pointers = new Map();
  let mode, start, grip;

  canvas.addEventListener("pointerdown", (event) => {
    if (!view.picture) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    start = event;
    if (pointers.size > 1) mode = "pinch";
    else if (event.pointerType === "touch") mode = "tap";
    else mode = event.button || event.shiftKey ? "pan" : "place";
    if (mode === "place") (grip = on.grab(view.toImage(event))).move(view.toImage(event));
  });

  canvas.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before || !view.picture) return;
    pointers.set(event.pointerId, event);
    if (mode === "tap" && apart(start, event) > TAP_SLOP) [mode, grip] = ["slide", on.grab(view.toImage(start))];
    if (mode === "place") grip.move(view.toImage(event));
    else if (mode === "pan") view.pan(event.clientX - before.clientX, event.clientY - before.clientY);
    else if (mode === "slide") {
      const [from, to] = [view.toImage(start), view.toImage(event)];
      grip.move((grip.from ?? from).map((value, i) => value + to[i] - from[i]));
    } else if (mode === "pinch" && pointers.size === 2) {
      const still = [...pointers.values()].find(({ pointerId }) => pointerId !== event.pointerId);
      view.pan((event.clientX - before.clientX) / 2, (event.clientY - before.clientY) / 2);
      on.zoom(apart(event, still) / apart(before, still) || 1, view.toImage(middle(event, still)));
    }
  });

  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && mode === "tap" && view.picture) on.grab(view.toImage(start)).move(view.toImage(start));
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      on.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), view.toImage(event));
    },
    { passive: false },
  );
}
