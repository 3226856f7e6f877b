// A field shows what the studio drew, unless its writer has entered something newer.
import { element } from "./dom.js";
import { showFindings } from "./findings.js";
import { newId, outbox } from "./outbox.js";
import { WIDGETS } from "./widgets.js";

const PAUSE_MS = 250; // as for Streamlit's own live text input
const LONGEST_WAIT_MS = 1500; // so that someone who never pauses is saved too
const CHECK_WAIT_MS = 150; // a redraw would slow the findings, so the save waits this long for them

const fields = new Map();
let focused = null;

class Field {
  run = null; // { run, base }, from the first entry until a value from elsewhere is shown
  saved = null; // how the studio writes what was last entered, such as "5" for " 5"
  warning = ""; // why a name that is still held would be refused
  typingSince = null;

  constructor({ key, widget }) {
    this.widget = WIDGETS[widget]((text, how) => this.enter(text, how));
    this.isTyped = ["line", "text"].includes(widget);
    this.label = element("label", { htmlFor: key });
    this.note = element("p", { id: `${key}-note` });
    const parts = [this.label, ...this.widget.parts, this.note];
    this.root = element("div", { className: `ms-field ms-field-${widget}` }, ...parts);
    this.widget.input.id = key;
    this.widget.input.setAttribute("aria-describedby", this.note.id);
    this.root.addEventListener("focusin", () => (focused = this));
    // Later, when it is known whether the writer left or Streamlit moved the field.
    this.root.addEventListener("focusout", () => queueMicrotask(() => this.left()));
    this.root.onkeydown = (event) => {
      const isOneLine = widget === "line" || (this.isTyped && this.data.isSentWhole);
      if (event.key !== "Enter" || !isOneLine || event.isComposing) return;
      event.preventDefault();
      outbox.finish();
    };
  }

  update(data, parent) {
    if (data.label !== this.data?.label) this.label.innerHTML = data.label;
    this.data = data;
    this.label.className = data.isLabelHidden ? "ms-unseen" : "";
    this.widget.input.disabled = Boolean(data.disabled);
    if (this.root.parentNode !== parent) {
      parent.append(this.root);
      if (focused === this && document.activeElement === document.body) this.widget.input.focus();
    }
    this.show();
  }

  show() {
    const { key, value, hint } = this.data;
    const waiting = outbox.latestFor(key);
    if (waiting) this.run = { run: waiting.run, base: waiting.base };
    else if (value !== this.saved) this.run = this.saved = null;
    // Tidying a text while its writer is still in it would take away a space or a new line.
    const staysAsTyped = !waiting && this.run && this.isTyped && focused === this;
    this.widget.show(staysAsTyped ? null : (waiting?.value ?? value), this.data);
    const problem = waiting?.problem ?? (waiting?.state === "held" && this.warning);
    this.widget.input.ariaInvalid = problem ? "true" : null;
    this.note.className = problem ? "ms-note ms-error" : "ms-quiet";
    const note = problem || hint || "";
    if (this.note.textContent !== note) this.note.textContent = note;
  }

  enter(value, { isTyping, words }) {
    const { key, target, about, isSentWhole } = this.data;
    this.run ??= { run: newId(), base: this.data.value };
    const entry = { ...this.run, key, target, value, words, about: about ?? this.label.textContent };
    outbox.enter(entry, isSentWhole ? "held" : "typing");
    if (!isTyping) return outbox.finish();
    clearTimeout(this.timer);
    this.typingSince ??= performance.now();
    const remaining = LONGEST_WAIT_MS - (performance.now() - this.typingSince);
    this.timer = setTimeout(() => this.paused(entry), Math.min(PAUSE_MS, remaining));
  }

  async paused({ key, target, value }) {
    this.typingSince = null;
    if (target.address && outbox.latestFor(key)) {
      const checked = showFindings(target, value).then((problem) => {
        this.warning = problem;
        this.show();
      });
      await Promise.race([checked, new Promise((resolve) => setTimeout(resolve, CHECK_WAIT_MS))]);
    }
    outbox.finish(["typing"]);
  }

  left() {
    if (!this.root.isConnected || this.root.contains(document.activeElement)) return;
    if (focused === this) focused = null;
    outbox.finish();
  }
}

export function drawField({ data, parentElement }) {
  if (!fields.has(data.key)) fields.set(data.key, new Field(data));
  fields.get(data.key).update(data, parentElement);
}

export function forgetRemovedFields() {
  for (const [key, field] of fields) {
    if (field.root.isConnected) continue;
    fields.delete(key);
    if (outbox.latestFor(key)?.state === "held") outbox.finish();
  }
}

outbox.addEventListener("applied", ({ detail: { key, text } }) => {
  if (fields.has(key)) fields.get(key).saved = text;
});
outbox.addEventListener("change", () => fields.forEach((field) => field.show()));
