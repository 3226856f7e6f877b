// Says whether all is saved, and shows on every page whatever the studio has not taken.
import { element, reconcile } from "./dom.js";
import { text } from "./language.js";
import { outbox } from "./outbox.js";

export const unsavedPanel = element("div", { className: "ms-unsaved", role: "alert" });
let isCutOff = false;

export function showUnsaved(news = {}) {
  isCutOff = news.isCutOff ?? isCutOff;
  const shown = outbox.commands.filter(({ key, state }) => state === "refused" || (key && isCutOff));
  reconcile(unsavedPanel, element("div", {}, ...shown.map(card)));
  const states = outbox.commands.filter(({ key }) => key).map(({ state }) => state);
  if (shown.some(({ key }) => key)) document.body.dataset.saving = "unsaved";
  else if (states.includes("held")) document.body.dataset.saving = "held";
  else document.body.dataset.saving = states.length ? "saving" : "saved";
}

function card({ key, what, about, value, words, problem }) {
  const button = (label, name) =>
    element("button", { className: "ms-action", name, value: key ?? what }, label);
  const buttons = key
    ? [button(text("saveAgain"), "retry"), button(text("discard"), "discard")]
    : [button(text("dismiss"), "discard")];
  return element(
    "div",
    { className: "ms-note ms-error" },
    element("strong", {}, key ? text("notSaved", { field: about }) : about),
    element("p", { className: "ms-quiet" }, problem ?? text("cutOff")),
    key ? element("p", { className: "ms-prose ms-scrolls", tabIndex: 0 }, words ?? value) : "",
    problem ? element("div", { className: "ms-actions" }, ...buttons) : "",
  );
}

unsavedPanel.onclick = ({ target, detail }) => {
  const isMeant = ({ key, what, state }) => state === "refused" && (key ?? what) === target.value;
  const command = outbox.commands.find(isMeant);
  if (command && detail < 2) outbox[target.name](command);
};
outbox.addEventListener("change", () => showUnsaved());
window.addEventListener("beforeunload", (event) => {
  if (document.body.dataset.saving === "saved") return;
  outbox.finish();
  event.preventDefault();
});
