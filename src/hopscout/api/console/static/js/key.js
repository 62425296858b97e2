// The dialog that takes a key. The key is tried before it replaces the one in use.

import * as api from "./api.js";
import { byId, fill, problem } from "./dom.js";

const dialog = byId("key-dialog");

export function askForKey(error) {
  byId("key-forget").hidden = !api.key.get();
  fill(byId("key-problem"), error && problem(error));
  dialog.showModal();
}

function use(credential) {
  api.key.set(credential);
  location.reload(); // so that nothing which the last key could read stays on the page
}

export function setUpKey() {
  byId("key-open").addEventListener("click", () => askForKey());
  byId("key-cancel").addEventListener("click", () => dialog.close());
  byId("key-forget").addEventListener("click", () => use(null));
  dialog.addEventListener("close", () => byId("key-form").reset());
  byId("key-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const credential = byId("key").value.trim();
    try {
      await api.usage(credential);
      use(credential);
    } catch (error) {
      fill(byId("key-problem"), problem(error));
    }
  });
}
