// Turns each click on a button into one command, before Streamlit hears of it.
import { text } from "./language.js";
import { outbox } from "./outbox.js";

const STREAMLIT_BUTTON = ".stButton button, .stFormSubmitButton button, .stDownloadButton button";
const BUTTON = `.ms-markup [data-action], ${STREAMLIT_BUTTON}`;
const TREMOR_PX = 5; // a pointer that goes further between press and release was moved on purpose

let pressed = null;

export function catchPresses() {
  document.addEventListener("mousedown", notePress, true);
  document.addEventListener("click", followMovedButton, true);
  document.addEventListener("click", clicked, true);
  window.addEventListener("popstate", wentBack);
}

function notePress({ target, x, y }) {
  pressed = { button: target.closest(BUTTON), x, y };
}

/** A redraw can move a button from under the pointer, and the browser then clicks around it. */
function followMovedButton({ target, detail, x, y }) {
  if (detail !== 1 || !pressed?.button?.isConnected || pressed.button.contains(target)) return;
  if (Math.hypot(x - pressed.x, y - pressed.y) <= TREMOR_PX) pressed.button.click();
}

function clicked(event) {
  const button = event.target.closest(BUTTON);
  if (!button || (button.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
  const control =
    button.closest(".ms-markup")?.dataset.control ??
    button.closest(".stElementContainer").className.match(/-press-([0-9a-f]{16})\b/)?.[1];
  // The second half of a double click may land on whatever the first has put in its place.
  const isRepeat = event.detail > 1;
  if (!control && !isRepeat && isNothingToSave()) {
    if (!button.closest(".stDownloadButton")) outbox.awaitDrawing();
    return;
  }
  event.preventDefault();
  event.stopPropagation();
  if (isRepeat) return;
  if (control) {
    const about = button.querySelector("p")?.textContent ?? button.textContent;
    outbox.press(control, JSON.parse(button.dataset.action ?? "null"), about);
    if (!button.dataset.action) markBusy(button, () => outbox.isIdle);
  } else if (!button.ariaBusy) {
    // A download, or another button that Streamlit handles, waits for the typing before it.
    outbox.finish();
    markBusy(button, isNothingToSave).then(() => button.click());
  }
}

function isNothingToSave() {
  return outbox.commands.every((command) => command.state === "refused");
}

function markBusy(button, isDone) {
  button.ariaBusy = "true";
  return new Promise((resolve) => {
    outbox.addEventListener("change", function check() {
      if (!isDone()) return;
      outbox.removeEventListener("change", check);
      button.ariaBusy = null;
      resolve();
    });
  });
}

function wentBack() {
  outbox.press("address", Object.fromEntries(new URLSearchParams(location.search)), text("goingBack"));
}
