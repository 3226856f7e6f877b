// Rewrites the texts that Streamlit puts on a page by itself. Only the values of text nodes and
// attributes change, since Streamlit would fail on finding its elements moved or gone.
import { fill, text } from "./language.js";

const ATTRIBUTES = ["aria-label", "placeholder", "title"];

let rules = [];
const rewritten = new Map(); // each text node or attribute, with its English and its translation

const observer = new MutationObserver(rewriteAll);

/** Takes each selector with its English templates and their translations. See script_texts.py. */
export function replaceStreamlitTexts(replacements) {
  for (const [node, { english, translation }] of rewritten) {
    if (node.nodeValue === translation) node.nodeValue = english;
  }
  rewritten.clear();
  rules = Object.entries(replacements).map(([selector, templates]) => ({
    selector,
    patterns: Object.entries(templates).map(([english, translation]) => [patternOf(english), translation]),
  }));
  rewriteAll();
  observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ATTRIBUTES });
}

function patternOf(template) {
  const literal = template.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
  return new RegExp(`^${literal.replace(/\{(\w+)\}/g, "(?<$1>.+)")}$`);
}

function rewriteAll() {
  speakLabelsPlainly();
  explainLostConnection();
  for (const node of rewritten.keys()) if (!(node.ownerElement ?? node).isConnected) rewritten.delete(node);
  for (const { selector, patterns } of rules) {
    for (const element of document.querySelectorAll(selector)) {
      for (const node of textsOf(element)) translate(node, patterns);
    }
  }
  observer.takeRecords(); // these changes need no second look
}

function textsOf(element) {
  const attributes = ATTRIBUTES.map((name) => element.getAttributeNode(name)).filter(Boolean);
  return [...attributes, ...[...element.childNodes].filter((node) => node instanceof Text)];
}

function translate(node, patterns) {
  const english = node.nodeValue;
  if (rewritten.get(node)?.translation === english) return;
  for (const [pattern, template] of patterns) {
    const match = pattern.exec(english);
    if (!match) continue;
    node.nodeValue = fill(template, match.groups);
    rewritten.set(node, { english, translation: node.nodeValue });
    return;
  }
}

// Streamlit gives a screen reader its widgets' labels unrendered, with the fences of markup.literal.
function speakLabelsPlainly() {
  for (const widget of document.querySelectorAll('[aria-label*="` "]:not(.ms-markup *, .ms-field *)')) {
    if (widget.ariaLabel === widget.plainLabel) continue;
    widget.ariaLabel = widget.plainLabel = widget.ariaLabel.replace(/(`+) (.*?) \1(?!`)/g, "$2");
  }
}

// Streamlit's dialog tells its reader to restart a script in a terminal. studio.css shows this instead.
function explainLostConnection() {
  for (const heading of document.querySelectorAll("[role=dialog] h2")) {
    if (heading.firstChild?.nodeValue !== "Connection error") continue;
    heading.firstChild.nodeValue = text("connectionLost");
    heading.nextElementSibling.dataset.advice = text("connectionAdvice");
  }
}
