// Draws a table whose cells are fields. See grid.py.
import { element } from "./dom.js";
import { drawField } from "./field.js";
import { text } from "./language.js";
import { outbox } from "./outbox.js";

export function drawGrid({ data, parentElement }) {
  const table =
    parentElement.querySelector("table") ??
    parentElement.appendChild(element("table", { className: "ms-table ms-grid" }));
  const heads = data.columns.map(([, title]) => element("th", { scope: "col" }, title));
  table.createTHead().replaceChildren(element("tr", {}, ...heads, element("td")));
  const body = table.tBodies[0] ?? table.createTBody();
  const wanted = new Map(data.rows);
  const present = new Map([...body.rows].map((line) => [line.dataset.key, line]));
  present.forEach((line, key) => wanted.has(key) || line.remove());
  data.rows.forEach(([key, row], index) => {
    const line = present.get(key) ?? element("tr");
    line.dataset.key = key;
    if (body.rows[index] !== line) body.insertBefore(line, body.rows[index]);
    drawRow(data, line, key, row, index + 1);
  });
}

function drawRow(grid, line, key, row, number) {
  const shape = JSON.stringify(grid.columns);
  if (line.shape !== shape) line.replaceChildren(...grid.columns.map(() => element("td")), element("td"));
  line.shape = shape;
  grid.columns.forEach(([column, title], index) => {
    const cell = line.cells[index];
    const value = row[column] ?? "";
    if (grid.fixed.includes(column)) return cell.replaceChildren(value);
    const choices = grid.choices[column];
    const data = {
      key: `${grid.key}-${key}-${column}`,
      widget: choices ? "choice" : "text",
      label: element("span", {}, text("cell", { column: title, number })).innerHTML,
      value,
      target: { control: grid.key, cell: [key, column] },
      options: choices && [...new Set(["", value, ...choices])].map((code) => [code, code]),
      isSentWhole: true,
      isLabelHidden: true,
    };
    drawField({ data, parentElement: cell });
    cell.onpaste = (event) => {
      const pasted = event.clipboardData.getData("text/plain");
      if (!/[\t\n]/.test(pasted.trim())) return;
      event.preventDefault();
      outbox.press(`${grid.key}-paste`, [key, column, pasted], text("pastingCells"));
    };
  });
  if (!grid.canGrow) return;
  const last = line.lastChild;
  const remove = last.firstChild ?? last.appendChild(element("button", { className: "ms-action" }, "×"));
  Object.assign(remove, { ariaLabel: text("removeRow", { number }), hidden: !Object.keys(row).length });
  remove.onclick = ({ detail }) => detail < 2 && outbox.press(`${grid.key}-remove`, key, text("removingRow"));
}
