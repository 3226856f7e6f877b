// Shows HTML that the studio has built and escaped. Its [data-action] parts are buttons.
import { element, reconcile } from "./dom.js";

export function drawMarkup({ data, parentElement }) {
  const host =
    parentElement.querySelector(".ms-markup") ??
    parentElement.appendChild(element("div", { className: "ms-markup" }));
  host.dataset.control = data.key;
  host.drawnHtml = data.html;
  show(host, data.html);
}

export function show(host, html) {
  const focused = host.contains(document.activeElement) && document.activeElement.dataset.action;
  reconcile(host, element("div", { innerHTML: html }));
  if (!focused || host.contains(document.activeElement)) return;
  [...host.querySelectorAll("[data-action]")].find((part) => part.dataset.action === focused)?.focus();
}
