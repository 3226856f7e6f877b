// Streamlit's text fields send their text on blur or Ctrl+Enter. This presses Ctrl+Enter for them.
const PAUSE_MS = 250; // as for Streamlit's own live text input
const LONGEST_WAIT_MS = 1500; // so that someone who never pauses is saved too
const CHECK_WAIT_MS = 150; // the save never waits longer for the findings

function tellStudio(moment, field, options) {
  const classes = [...field.closest("[class*=st-key-field-]").classList];
  const widget = classes.find((name) => name.startsWith("st-key-")).slice("st-key-".length);
  return fetch(`typing/${moment}`, {
    method: "POST",
    headers: { "X-Form": window.manifestStudio.form, "X-Widget": widget },
    body: field.value,
    ...options,
  });
}

function isBound(field) {
  const isText = field.matches?.("textarea, [data-testid=stTextInput] input");
  return isText && field.closest("[class*=st-key-field-]");
}

function isSaved(field) {
  return isBound(field) || field.closest?.("[class*=st-key-unsent-]");
}

async function showFindings(field) {
  const reply = await tellStudio("pauses", field, { signal: AbortSignal.timeout(CHECK_WAIT_MS) });
  if (reply.ok) document.querySelector(".st-key-findings .ms-markup")?.show(await reply.text());
}

function saveWhileTyping() {
  let unsent = null;
  let timer;
  let composing = false;

  const send = () => {
    clearTimeout(timer);
    const keys = { key: "Enter", ctrlKey: true, bubbles: true, cancelable: true };
    unsent?.field.dispatchEvent(new KeyboardEvent("keydown", keys));
    unsent = null;
  };
  const checkThenSend = async () => {
    const pending = unsent;
    // If this fails, the redraw shows them instead.
    if (isBound(pending.field)) await showFindings(pending.field).catch(() => {});
    if (unsent === pending && !composing) send();
  };
  const typed = (event) => {
    const field = event.target;
    if (!isSaved(field)) return;
    clearTimeout(timer);
    // Sending in the middle of an input method's composition would break the character.
    composing = Boolean(event.isComposing);
    if (composing) return;
    if (unsent?.field !== field) unsent = { field, since: performance.now() };
    const remaining = LONGEST_WAIT_MS - (performance.now() - unsent.since);
    timer = setTimeout(checkThenSend, Math.max(0, Math.min(PAUSE_MS, remaining)));
  };

  const begins = ({ target }) => {
    if (isBound(target) && unsent?.field !== target) tellStudio("begins", target).catch(() => {});
  };
  const left = ({ target }) => {
    if (unsent?.field !== target) return;
    clearTimeout(timer);
    unsent = null; // Streamlit sends it on blur
  };

  document.addEventListener("beforeinput", begins, true);
  document.addEventListener("focusout", left, true);
  document.addEventListener("input", typed, true);
  document.addEventListener("compositionend", typed, true);
  window.addEventListener("beforeunload", (event) => {
    if (!unsent && !document.querySelector(".ms-unsaved")) return;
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
    document.addEventListener("click", ({ target }) => {
      if (target.matches(".ms-skip")) document.querySelector(".ms-menu [aria-current=page]").focus();
    });
  }
  window.manifestStudio.form = data.form;
  if (data.place !== window.manifestStudio.place) {
    window.manifestStudio.place = data.place;
    document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  }
  if (data.keys.length && data.count !== window.manifestStudio.focused) {
    window.manifestStudio.focused = data.count;
    focusFirstOf(data.keys);
  }
}
