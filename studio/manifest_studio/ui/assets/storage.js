// Keeps unsaved entries in the browser, so that they outlive a reload, the tab and the studio.
import { newId, outbox } from "./outbox.js";

let ownKey = null;

/** Another tab may still be sending what is taken over. The studio applies it once all the same. */
export function keepFor(person) {
  if (ownKey) return;
  const prefix = `manifest-studio:${person}:`;
  ownKey = prefix + newId();
  withStorage((storage) => {
    const keys = Object.keys(storage).filter((key) => key.startsWith(prefix));
    const left = keys.flatMap((key) => JSON.parse(storage.getItem(key)));
    keys.forEach((key) => storage.removeItem(key));
    outbox.adopt(left.sort((first, second) => first.number - second.number));
  });
  outbox.addEventListener("change", save);
  save();
}

function save() {
  const entries = outbox.commands.filter((command) => command.key);
  withStorage((storage) =>
    entries.length ? storage.setItem(ownKey, JSON.stringify(entries)) : storage.removeItem(ownKey),
  );
}

function withStorage(work) {
  try {
    work(localStorage);
  } catch (error) {
    // Where storage is forbidden or full, the entries last as long as the tab.
    if (!(error instanceof DOMException)) throw error;
  }
}
