const form = document.getElementById("photo");
const progress = form.querySelector("progress");

function submit(files) {
  if (!files.length) return;
  form.file.files = files;
  progress.hidden = false;
  form.requestSubmit();
}

/** The same part of the photo for every method, so that answers can be compared by eye. */
function frame({ width, height, results }) {
  const found = results.find(({ left, right }) => left && right);
  if (!found) return [0, 0, width, height];
  const [[x0, y0], [x1, y1]] = [found.left, found.right];
  const span = 2.2 * Math.hypot(x1 - x0, y1 - y0);
  return [(x0 + x1 - span) / 2, (y0 + y1 - span / 1.6) / 2, span, span / 1.6];
}

function card(photo, { method, left, right, time_ms }) {
  const item = document.getElementById("answer").content.cloneNode(true);
  const box = frame(photo);
  const arm = box[2] / 60;
  const points = [left, right].filter(Boolean);
  item.querySelector("svg").setAttribute("viewBox", box.join(" "));
  for (const [name, value] of Object.entries({ href: photo.preview, width: photo.width, height: photo.height })) {
    item.querySelector("image").setAttribute(name, value);
  }
  const crosses = points.map(([x, y]) => `M${x - arm} ${y}h${2 * arm}M${x} ${y - arm}v${2 * arm}`);
  item.querySelector("path").setAttribute("d", crosses.join(""));
  item.querySelector(".row span").textContent = method;
  item.querySelector("strong").textContent = `${time_ms.total.toFixed(2)} ms`;
  const written = (point) => point?.map((value) => value.toFixed(1)).join(", ") ?? "not found";
  item.querySelector("small").textContent = points.length ? `left ${written(left)} · right ${written(right)}` : "No eyes found";
  return item;
}

form.file.addEventListener("change", () => submit(form.file.files));
document.addEventListener("paste", (event) => submit(event.clipboardData.files));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  submit(event.dataTransfer.files);
});
form.addEventListener("settled", () => (progress.hidden = true));
form.addEventListener("answered", ({ detail: photo }) => {
  document.getElementById("answers").replaceChildren(...photo.results.map((result) => card(photo, result)));
});
