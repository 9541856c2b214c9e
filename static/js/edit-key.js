// E opens the editor on the image that has the focus, or is under the pointer, or else on the first.

document.addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() !== "e" || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select, textarea")) return;
  const link = [":focus", ":hover", ""].map((state) => document.querySelector(`[data-edit]${state}`)).find(Boolean);
  if (link) location.assign(link.dataset.edit);
});
