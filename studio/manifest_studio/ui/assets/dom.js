/** An element with these properties and children. Strings stay text. */
export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// What is unchanged stays in place. Replacing a button between the press and the release, as the
// save that the press itself sets off would do, loses the click.
export function reconcile(present, wanted) {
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
