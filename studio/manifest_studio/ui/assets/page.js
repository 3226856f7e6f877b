// Streamlit's text area sends its text only on blur or Ctrl+Enter. This presses Ctrl+Enter for it.
const PAUSE_MS = 250; // as for Streamlit's own live text input
const LONGEST_WAIT_MS = 1500; // so that someone who never pauses is saved too

function saveWhileTyping() {
  let unsent = null;
  let timer;

  const send = () => {
    clearTimeout(timer);
    const keys = { key: "Enter", ctrlKey: true, bubbles: true, cancelable: true };
    unsent?.field.dispatchEvent(new KeyboardEvent("keydown", keys));
    unsent = null;
  };
  const typed = (event) => {
    const field = event.target;
    if (!field.matches?.("textarea, [data-testid=stTextInput] input")) return;
    if (!field.closest("[class*=st-key-field-]")) return;
    clearTimeout(timer);
    // Sending in the middle of an input method's composition would break the character.
    if (event.isComposing) return;
    if (unsent?.field !== field) unsent = { field, since: performance.now() };
    const left = LONGEST_WAIT_MS - (performance.now() - unsent.since);
    timer = setTimeout(send, Math.max(0, Math.min(PAUSE_MS, left)));
  };

  document.addEventListener("input", typed, true);
  document.addEventListener("compositionend", typed, true);
  window.addEventListener("beforeunload", (event) => {
    if (!unsent) return;
    send();
    event.preventDefault();
  });
}

// The widget may be in a tab that is still being drawn, so the best key is given a moment.
function focusFirstOf(keys, attemptsLeft = 20) {
  const find = (key) => document.querySelector(`[class*="st-key-${key}"]`);
  const widget = attemptsLeft ? find(keys[0]) : keys.map(find).find(Boolean);
  if (widget?.offsetParent) {
    widget.scrollIntoView({ block: "center" });
    widget.querySelector("textarea, input")?.focus({ preventScroll: true });
  } else if (attemptsLeft) {
    setTimeout(() => focusFirstOf(keys, attemptsLeft - 1), 50);
  }
}

export default function ({ data }) {
  if (!window.manifestStudio) {
    window.manifestStudio = {};
    saveWhileTyping();
  }
  if (data.place !== window.manifestStudio.place) {
    window.manifestStudio.place = data.place;
    document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  }
  if (data.keys.length && data.count !== window.manifestStudio.focused) {
    window.manifestStudio.focused = data.count;
    focusFirstOf(data.keys);
  }
}
