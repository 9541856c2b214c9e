import { bindCommands } from "./commands.js";
import { watchConflicts } from "./conflict.js";
import { Editor } from "./editor.js";
import { watchHistory } from "./history.js";
import { Panel } from "./panel.js";
import { watchSaving } from "./saving.js";
import { Shelf } from "./shelf.js";
import { Stage } from "./stage.js";
import { byId } from "./words.js";

const ADDRESS_AFTER_MS = 100; // browsers limit how often the address may change

const setup = JSON.parse(byId("setup").textContent);
const editor = new Editor(setup);
const stage = new Stage(byId("editor"), editor, setup.labelling);
new Panel(editor, stage);
bindCommands(editor, stage);
watchConflicts(editor);
watchHistory(editor);
watchSaving(editor);

let addressing;
editor.addEventListener("arrive", () => {
  const id = editor.sheet?.record.id;
  if (!id) return;
  performance.mark("image drawn", { detail: id });
  clearTimeout(addressing);
  addressing = setTimeout(() => {
    const address = new URL(location);
    address.searchParams.set("image", id);
    history.replaceState(null, "", address);
  }, ADDRESS_AFTER_MS);
});

byId("editor").addEventListener("submit", (event) => event.preventDefault());
addEventListener("online", () => editor.outbox.flush());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("pagehide", () => {
  document.activeElement.blur(); // commits a tag or a subject that is being typed
  editor.leave();
  if (editor.canEdit) editor.queue.claim([]).catch(() => {}); // claims also lapse by themselves
});
addEventListener("beforeunload", (event) => {
  if (!Shelf.durable && (editor.outbox.entries.length || editor.drafts.values.length)) event.preventDefault();
});

editor.go(setup.index, setup.chosen);
editor.outbox.flush();
stage.focus();
