// Shows HTML that the studio has built and escaped, and reports clicks on its [data-action] parts.
export default function ({ data, parentElement, setTriggerValue }) {
  let host = parentElement.querySelector(".ms-markup");
  if (!host) {
    host = parentElement.appendChild(document.createElement("div"));
    host.className = "ms-markup";
    host.show = (html) => show(host, html);
  }
  host.onclick = (event) => {
    const part = event.target.closest("[data-action]");
    if (!part || (part.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
    event.preventDefault();
    setTriggerValue("picked", JSON.parse(part.dataset.action));
  };
  host.show(data.html);
}

function show(host, html) {
  const wanted = Object.assign(document.createElement("div"), { innerHTML: html });
  const focused = host.contains(document.activeElement) && document.activeElement.dataset.action;
  reconcile(host, wanted);
  if (!focused || host.contains(document.activeElement)) return;
  [...host.querySelectorAll("[data-action]")].find((part) => part.dataset.action === focused)?.focus();
}

// What is unchanged stays in place. Replacing a button between the press and the release, as the
// save that the press itself sets off would do, loses the click.
function reconcile(present, wanted) {
  const parts = [...wanted.childNodes];
  parts.forEach((part, index) => {
    const old = present.childNodes[index];
    if (!old) present.appendChild(part);
    else if (old.isEqualNode(part)) return;
    else if (old.cloneNode().isEqualNode(part.cloneNode())) reconcile(old, part);
    else old.replaceWith(part);
  });
  while (present.childNodes.length > parts.length) present.lastChild.remove();
}
