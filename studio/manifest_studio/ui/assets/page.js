// Draws each part that components.py asks for.
import { drawField, forgetRemovedFields } from "./field.js";
import { follow } from "./following.js";
import { drawGrid } from "./grid.js";
import { rememberChoice, useLanguage } from "./language.js";
import { drawMarkup } from "./markup.js";
import { outbox } from "./outbox.js";
import { catchPresses } from "./presses.js";
import { drawSheet } from "./sheet.js";
import { keepFor } from "./storage.js";
import { replaceStreamlitTexts } from "./streamlit_texts.js";
import { identifyWith } from "./studio.js";
import { keepTabClicks } from "./tabs.js";
import { unsavedPanel } from "./unsaved.js";
import { drawUpload } from "./upload.js";

let place = null;

function takeTexts({ data: { language } }) {
  useLanguage(language);
  replaceStreamlitTexts(language.replacements);
}

/** The studio draws no other part until this one has answered, so they can all use its texts. */
function connect({ data, setStateValue }) {
  takeTexts({ data });
  outbox.connect((batch) => setStateValue("batch", batch));
}

/** It comes last in each drawing, so the fields already show what its replies are about. */
function finishDrawing({ data, parentElement }) {
  if (data.drawing === outbox.drawing) return;
  if (unsavedPanel.parentNode !== parentElement) parentElement.append(unsavedPanel);
  identifyWith(data.token);
  rememberChoice(data.languageChoice);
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
  const widgetOf = (key) => document.querySelector(`[class*="st-key-${key}"]`);
  const widget = framesLeft ? widgetOf(keys[0]) : keys.map(widgetOf).find(Boolean);
  const input = widget?.querySelector("textarea, input, select, button");
  input?.focus({ preventScroll: true });
  if (input && input === document.activeElement) widget.scrollIntoView({ block: "center" });
  else if (framesLeft) requestAnimationFrame(() => focusFirstOf(keys, framesLeft - 1));
}

catchPresses();
keepTabClicks();
document.addEventListener("click", ({ target }) => {
  if (target.matches(".ms-skip")) document.querySelector(".ms-menu [aria-current=page]").focus();
});

const PARTS = {
  outbox: connect,
  texts: takeTexts,
  field: drawField,
  grid: drawGrid,
  markup: drawMarkup,
  sheet: drawSheet,
  upload: drawUpload,
  drawn: finishDrawing,
};

export default (part) => void PARTS[part.data.kind](part);
