// A label being edited. It is never changed in place, so undo only has to remember the one before.
// Beside the fields of a revision it has `machine` (by side, the method that put the point there) and
// `unconfirmed` (the sides that are still only suggested).

export const SIDES = ["left", "right"];
const FIELDS = [...SIDES, "left_state", "right_state", "excluded", "reason"];

export const other = (side) => (side === "left" ? "right" : "left");
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const fields = (label) => Object.fromEntries(FIELDS.map((name) => [name, label[name]]));
export const same = (a, b) => JSON.stringify(fields(a)) === JSON.stringify(fields(b));

export const editable = (revision) => ({
  ...fields(revision),
  machine: { left: revision.method, right: revision.method },
  unconfirmed: [],
});

export const suggested = (label, { left, right, method }) => ({
  ...label,
  left,
  right,
  machine: { left: method, right: method },
  unconfirmed: SIDES.filter((side) => ({ left, right })[side]),
});

export const moved = (label, side, point, method = "") => ({
  ...label,
  [side]: point.map((value) => Math.round(value * 1000) / 1000),
  machine: { ...label.machine, [side]: method },
  unconfirmed: label.unconfirmed.filter((each) => each !== side),
});

export const swapped = (label) => ({
  ...label,
  left: label.right,
  right: label.left,
  left_state: label.right_state,
  right_state: label.left_state,
  machine: {},
  unconfirmed: label.unconfirmed.map(other),
});

/** What to send for a label, or null while it cannot be truth. Only `confirm` lets a suggestion through. */
export function toSave(label, confirm) {
  const method = (label.machine.left === label.machine.right && label.machine.left) || "";
  const whole = label.left && label.right && distance(label.left, label.right) > 0;
  const trusted = !label.unconfirmed.length || (confirm && !label.excluded);
  if (whole && trusted) return { ...fields(label), method, revert_to: label.revert_to };
  const placed = SIDES.some((side) => label[side] && !label.unconfirmed.includes(side));
  if ((placed || confirm) && !label.excluded) return null;
  return { ...fields(label), left: null, right: null, method: "", revert_to: label.revert_to };
}
