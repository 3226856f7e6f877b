// The sidebar's list of tools, resources and prompt templates. Names are set as text only.
function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

export default function ({ data, parentElement, setTriggerValue }) {
  let nav = parentElement.querySelector("nav");
  if (!nav) {
    nav = parentElement.appendChild(element("nav", "ms-outline"));
    nav.ariaLabel = "Contents of the project";
  }
  nav.onclick = (event) => {
    const action = event.target.closest("button")?.dataset.action;
    if (action) setTriggerValue("picked", JSON.parse(action));
  };

  // Buttons are updated in place. Replacing one between the press and the release, as the
  // save that the press itself sets off would do, loses the click.
  const existing = new Map([...nav.children].map((child) => [child.dataset.id, child]));
  const wanted = data.flatMap((group) => [{ heading: group.title }, ...group.entries]);
  wanted.forEach((entry, index) => {
    const id = entry.heading ?? JSON.stringify(entry.action);
    const row = existing.get(id) ?? element(entry.heading ? "div" : "button", "");
    const look = JSON.stringify(entry);
    existing.delete(id);
    if (row.dataset.look !== look) {
      Object.assign(row.dataset, { id, look });
      row.className = entry.heading ? "ms-heading" : `ms-entry ms-${entry.state}`;
      row.textContent = entry.heading ?? entry.name;
      if (!entry.heading) {
        row.dataset.action = id;
        row.title = entry.hint;
        row.ariaCurrent = entry.open ? "true" : null;
      }
    }
    if (nav.children[index] !== row) nav.insertBefore(row, nav.children[index] ?? null);
  });
  existing.forEach((row) => row.remove());
}
