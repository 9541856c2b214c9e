// Shows a new token or link once, in a dialog, so that it is never part of a stored page.

const dialog = document.getElementById("secret");
const secret = dialog.querySelector("input");
const copy = document.getElementById("copy");
const password = document.getElementById("password");

document.addEventListener("answered", ({ target, detail }) => {
  if (!target.dataset.reveal) return;
  dialog.querySelector("h2").textContent = target.dataset.reveal;
  dialog.querySelector("p").textContent = target.dataset.note;
  secret.value = detail.link ?? detail.token;
  dialog.showModal();
  secret.select();
});

copy.hidden = !navigator.clipboard; // browsers offer it only on HTTPS and localhost
copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(secret.value);
  copy.textContent = "Copied";
});
dialog.addEventListener("close", () => location.reload());

password.addEventListener("answered", () => {
  password.reset();
  password.querySelector("output").textContent = "Changed.";
});
password.addEventListener("input", () => password.querySelector("output").replaceChildren());
