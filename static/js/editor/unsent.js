// On the gallery: finish sending what the editor left behind, and say so if something still needs the person.

import { Outbox } from "./outbox.js";
import { Shelf } from "./shelf.js";

const notice = document.getElementById("unsent");
const outbox = new Outbox(notice.dataset.scope);
const drafts = new Shelf(`draft:${notice.dataset.scope}`);

outbox.addEventListener("change", () => {
  notice.hidden = !(drafts.values.length || outbox.stopped.size || outbox.trouble);
});
outbox.flush();
