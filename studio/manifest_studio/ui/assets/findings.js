// Shows the design check's findings on a text that is still being typed.
import { show } from "./markup.js";
import { outbox } from "./outbox.js";
import { ask } from "./studio.js";

const PATIENCE_MS = 2000;

const panel = () => document.querySelector(".st-key-findings .ms-markup");
let latest = 0;
let isAhead = false;

/** Returns the reason why the text would be refused, if there is one. */
export async function showFindings(target, text) {
  const number = ++latest;
  // If this fails, the redraw after the save shows them.
  const { html, problem } = await ask("findings", { target, text }, PATIENCE_MS).catch(() => ({}));
  if (html && number === latest && outbox.commands.length && panel()) {
    show(panel(), html);
    isAhead = true;
  }
  return problem;
}

// A text that was discarded leaves the drawn findings as they were, so nothing else would show them.
outbox.addEventListener("change", () => {
  if (!isAhead || outbox.commands.length) return;
  isAhead = false;
  if (panel()) show(panel(), panel().drawnHtml);
});
