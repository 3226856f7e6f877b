// These widgets give a field its looks. Each widget holds its value as text, and calls `enter` with a new one.
import { element, reconcile } from "./dom.js";
import { text } from "./language.js";

const OTHER = "other"; // no value is written so in JSON

function showText(input, value, { placeholder }) {
  input.placeholder = placeholder ?? "";
  if (value === null || input.value === value) return;
  const { selectionStart, selectionEnd } = input;
  input.value = value;
  if (document.activeElement === input) input.setSelectionRange(selectionStart, selectionEnd);
}

function line(enter) {
  const input = element("input", { type: "text", autocomplete: "off" });
  input.oninput = () => enter(input.value, { isTyping: true });
  return { input, parts: [input], show: (value, data) => showText(input, value, data) };
}

/** It is as high as a hidden copy of its text, at any width. */
function box(enter) {
  const input = element("textarea", { rows: 2 });
  const frame = element("div", { className: "ms-growing" }, input);
  input.oninput = () => enter(input.value, { isTyping: true });
  const show = (value, data) => {
    showText(input, value, data);
    frame.dataset.copy = input.value || input.placeholder;
  };
  return { input, parts: [frame], show };
}

function toggle(enter) {
  const input = element("input", { type: "checkbox" });
  input.onchange = () => enter(String(input.checked), { words: text(input.checked ? "yes" : "no") });
  return { input, parts: [input], show: (value) => (input.checked = value === "true") };
}

function choice(enter) {
  const input = element("select");
  const other = element("input", { type: "text", hidden: true });
  // In a closed list an arrow would choose, and so save, each option that it passes.
  input.onkeydown = (event) => {
    if (!event.key.startsWith("Arrow") || !input.showPicker) return;
    event.preventDefault();
    input.showPicker();
  };
  input.onchange = () => {
    other.hidden = input.value !== OTHER;
    if (other.hidden) enter(input.value, { words: input.selectedOptions[0].text });
    else other.focus();
  };
  other.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault(); // or the same key press would open the list
    input.focus();
  };
  other.onblur = () => {
    const words = other.value.trim();
    if (document.activeElement === other) return; // only the window lost the focus
    Object.assign(other, { value: "", hidden: true });
    if (words) enter(JSON.stringify(words), { words });
  };
  const show = (chosen, { options, orTyped }) => {
    other.ariaLabel = text("ownEntry");
    const listed = [...options];
    if (!listed.some(([value]) => value === chosen)) listed.push([chosen, chosen]);
    if (orTyped) listed.push([OTHER, text("typeAnother")]);
    reconcile(input, element("div", {}, ...listed.map(([value, words]) => new Option(words, value))));
    const wanted = other.hidden ? chosen : OTHER;
    if (input.value !== wanted) input.value = wanted;
  };
  return { input, parts: [input, other], show };
}

function names(enter) {
  let chosen = [];
  const set = (names) => enter(JSON.stringify(names), { words: names.join(", ") });
  const adding = choice((name) => set([...new Set([...chosen, JSON.parse(name)])]));
  const list = element("ul", { className: "ms-names" });
  list.onclick = ({ target, detail }) => {
    // After a removal the next name lies under the pointer, and a double click would take it too.
    if (target.matches("button") && detail < 2) set(chosen.filter((name) => name !== target.value));
  };
  const show = (value, data) => {
    const stored = JSON.parse(value || "[]");
    const meanings = new Map(data.meanings);
    const words = (name) => (meanings.has(name) ? text("nameAndMeaning", { name, text: meanings.get(name) }) : name);
    const row = (name) => {
      const remove = { value: name, ariaLabel: text("removeName", { name }), disabled: data.disabled };
      return element("li", {}, words(name), element("button", remove, "×"));
    };
    chosen = Array.isArray(stored) ? stored.filter((name) => typeof name === "string") : [];
    reconcile(list, element("ul", {}, ...[...new Set(chosen)].map(row)));
    const others = [...meanings.keys()].filter((name) => !chosen.includes(name));
    const options = others.map((name) => [JSON.stringify(name), words(name)]);
    adding.show("", { options: [["", text("addField")], ...options], orTyped: true });
  };
  return { input: adding.input, parts: [list, ...adding.parts], show };
}

export const WIDGETS = { line, text: box, switch: toggle, choice, names };
