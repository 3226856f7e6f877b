// Draws each part that components.py asks for.
import { drawField, forgetRemovedFields } from "./field.js";
import { follow } from "./following.js";
import { drawGrid } from "./grid.js";
import { showLanguage } from "./language.js";
import { drawMarkup } from "./markup.js";
import { outbox } from "./outbox.js";
import { catchPresses } from "./presses.js";
import { drawSheet } from "./sheet.js";
import { keepFor } from "./storage.js";
import { identifyWith } from "./studio.js";
import { unsavedPanel } from "./unsaved.js";
import { drawUpload } from "./upload.js";

let place = null;

function connect({ setStateValue }) {
  outbox.connect((batch) => setStateValue("batch", batch));
}

/** It comes last in each drawing, so the fields already show what its replies are about. */
function finishDrawing({ data, parentElement }) {
  if (data.drawing === outbox.drawing) return;
  if (unsavedPanel.parentNode !== parentElement) parentElement.append(unsavedPanel);
  identifyWith(data.token);
  showLanguage(data.language, data.languageChoice);
  outbox.receive(data);
  keepFor(data.person);
  follow(data);
  forgetRemovedFields();
  if (String(data.place) !== place) document.querySelector(".stMain")?.scrollTo(0, 0);
  place = String(data.place);
  if (data.focus.length) focusFirstOf(data.focus);
}

// The widget may be in a tab that is still being opened, so the best key is given some frames.
function focusFirstOf(keys, framesLeft = 60) {
  // Someone who has gone on to another field keeps the cursor.
  if (document.activeElement.matches("textarea, input, select")) return;
  const find = (key) => document.querySelector(`[class*="st-key-${key}"]`);
  const widget = framesLeft ? find(keys[0]) : keys.map(find).find(Boolean);
  const input = widget?.querySelector("textarea, input, select, button");
  input?.focus({ preventScroll: true });
  if (input && input === document.activeElement) widget.scrollIntoView({ block: "center" });
  else if (framesLeft) requestAnimationFrame(() => focusFirstOf(keys, framesLeft - 1));
}

// Streamlit gives a screen reader its widgets' labels unrendered, with the fences of markup.literal.
function speakLabelsPlainly() {
  for (const widget of document.querySelectorAll('[aria-label*="` "]:not(.ms-markup *, .ms-field *)')) {
    if (widget.ariaLabel === widget.plainLabel) continue;
    widget.ariaLabel = widget.plainLabel = widget.ariaLabel.replace(/(`+) (.*?) \1(?!`)/g, "$2");
  }
}

catchPresses();
new MutationObserver(speakLabelsPlainly).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ["aria-label"],
});
document.addEventListener("click", ({ target }) => {
  if (target.matches(".ms-skip")) document.querySelector(".ms-menu [aria-current=page]").focus();
});

const PARTS = {
  outbox: connect,
  field: drawField,
  grid: drawGrid,
  markup: drawMarkup,
  sheet: drawSheet,
  upload: drawUpload,
  drawn: finishDrawing,
};

export default (part) => void PARTS[part.data.kind](part);
