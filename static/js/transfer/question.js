// Keeps the marked points, the two lists and the form's `eyes` in step.

const form = document.getElementById("question");
const lists = [...form.querySelectorAll("[data-eye]")];
let next = 0;

function show() {
  const chosen = lists.map((list) => list.value);
  for (const point of form.querySelectorAll("[data-point]")) {
    point.classList.toggle("chosen", chosen.includes(point.dataset.point));
  }
  form.elements.eyes.value = chosen.every(Boolean) ? chosen.join(",") : "";
}

if (lists.length) {
  form.addEventListener("change", show);
  form.addEventListener("click", ({ target }) => {
    const point = target.closest("[data-point]")?.dataset.point;
    if (point === undefined) return;
    const held = lists.findIndex((list) => list.value === point);
    if (held < 0) lists[next].value = point;
    next = 1 - (held < 0 ? next : held);
    show();
  });
  show();
}
