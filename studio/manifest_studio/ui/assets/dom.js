/** Returns an element with these properties and children. Strings stay text. */
export function element(name, properties = {}, ...children) {
  const created = Object.assign(document.createElement(name), properties);
  created.append(...children);
  return created;
}

// What is unchanged stays in place, and unfolded. Replacing a button between the press and the
// release, as the save that the press itself sets off would do, loses the click.
export function reconcile(present, wanted) {
  const parts = [...wanted.childNodes];
  parts.forEach((part, index) => {
    const old = present.childNodes[index];
    if (old?.open && part.nodeName === "DETAILS" && old.textContent === part.textContent) part.open = true;
    if (!old) present.appendChild(part);
    else if (old.isEqualNode(part)) return;
    else if (old.cloneNode().isEqualNode(part.cloneNode())) reconcile(old, part);
    else old.replaceWith(part);
  });
  while (present.childNodes.length > parts.length) present.lastChild.remove();
}
