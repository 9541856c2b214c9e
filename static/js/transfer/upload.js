// The upload form: takes what is dropped or chosen, and sends it as one file, with progress.

import { ApiError, csrfToken } from "../api.js";
import { tar } from "./tar.js";

const $ = (id) => document.getElementById(id);
const form = $("upload");
let entries = [];
let request = null;
let suggestedName = "";

const totalBytes = () => entries.reduce((sum, { file }) => sum + file.size, 0);
const isOneFile = () => entries.length === 1 && !entries[0].path.includes("/");

function inUnits(bytes) {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), 3);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB"][power]}`;
}

function title() {
  const tops = new Set(entries.map(({ path }) => path.split("/")[0]));
  return tops.size === 1 ? [...tops][0] : `${entries.length} files`;
}

function fail(message) {
  Object.assign($("failure"), { textContent: message, hidden: !message });
}

function choose(chosen) {
  if (request) return;
  entries = chosen;
  fail(entries.length ? "" : "There are no files in that.");
  const count = isOneFile() || title().endsWith(" files") ? "" : `${entries.length.toLocaleString("en")} files, `;
  $("chosen").textContent = entries.length ? `${title()} (${count}${inUnits(totalBytes())})` : "";
  const name = form.elements.name;
  if (name?.value === suggestedName) name.value = suggestedName = title().replace(/(\.tar)?\.\w{2,4}$/, "").slice(0, 200);
  $("send").focus();
}

async function below(entry) {
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry)) }];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) {
    found.push(await Promise.all(some.map(below)));
  }
  return found.flat(2);
}

async function dropped({ items, files }) {
  const roots = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!roots.length) return choose([...files].map((file) => ({ path: file.name, file })));
  $("chosen").textContent = "Listing the files…";
  try {
    choose((await Promise.all(roots.map(below))).flat());
  } catch (error) {
    choose([]);
    fail(`A file cannot be read: ${error.message}`);
  }
}

function refusal() {
  const { maxBytes, maxFiles } = form.dataset;
  if (!entries.length) return "Drop or choose something to import first.";
  if (entries.length > maxFiles) return `That is more than ${Number(maxFiles).toLocaleString("en")} files.`;
  return totalBytes() > maxBytes ? `That is ${inUnits(totalBytes())}, past the limit of ${inUnits(maxBytes)}.` : "";
}

function setBusy(busy) {
  $("send").disabled = busy;
  $("sent").hidden = $("stop").hidden = !busy;
  $("sent-text").textContent = "";
  if (!busy) request = null;
}

function send() {
  const body = new FormData(form);
  if (isOneFile()) body.append("file", entries[0].file);
  else body.append("file", tar(entries), `${title()}.tar`);
  request = new XMLHttpRequest(); // fetch cannot report an upload's progress
  request.open("POST", form.dataset.to);
  request.setRequestHeader("X-CSRFToken", csrfToken());
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => {
    Object.assign($("sent"), { max: total, value: loaded });
    $("sent-text").textContent = `${inUnits(loaded)} of ${inUnits(total)}`;
  };
  request.onerror = () => fail("The connection was lost before the upload ended. Try again.");
  request.onloadend = () => {
    const { status, response } = request;
    setBusy(false);
    if (status === 201) location.assign(`/imports/${(response.latest_import ?? response).id}/`);
    else if (status) fail(new ApiError(status, response).message);
  };
  setBusy(true);
  request.send(body);
}

for (const input of [$("files"), $("folder")]) {
  input.onchange = () => choose([...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
}
// The whole page takes a drop, since a near miss would make the browser open the file.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    $("drop").classList.toggle("over", type === "dragover");
    if (type === "drop") dropped(event.dataTransfer);
  });
}
form.addEventListener("submit", (event) => {
  event.preventDefault();
  fail(refusal());
  if (!refusal()) send();
});
$("stop").onclick = () => request.abort();
addEventListener("beforeunload", (event) => request && event.preventDefault());
