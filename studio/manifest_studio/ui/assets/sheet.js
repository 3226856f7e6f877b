// A sheet as an ARIA grid. The studio sends a window of its cells, and says what the selection is
// and how it can be corrected. Text from a file is only ever appended as text, never as markup.
import { text } from "./language.js";
import { outbox } from "./outbox.js";

const CHARACTER_PX = 7;
const CELL_PADDING_PX = 16;
const INDENT_PX = 12;
const TONES = 6;
const PAGE_ROWS = 12;
const REPORT_PAUSE_MS = 120; // a held arrow key asks the studio once, when it is let go

const partNames = () => ({
  figure: text("figure"),
  flag: text("flag"),
  "column-title": text("columnTitle"),
  title: text("title"),
  note: text("note"),
  "left-out": text("leftOut"),
  "other-table": text("otherTable"),
});

export function drawSheet({ data, parentElement }) {
  let sheet = parentElement.querySelector(".ms-sheet")?.sheet;
  if (sheet?.key !== data.key || sheet.data.languageTag !== data.languageTag) {
    sheet?.root.remove();
    sheet = new Sheet(data);
    parentElement.append(sheet.root);
  }
  sheet.update(data);
}

outbox.addEventListener("change", () => document.querySelector(".ms-sheet")?.sheet.showReply());

function element(name, attributes = {}, ...children) {
  const made = document.createElement(name);
  for (const [attribute, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[attribute] = value;
    else if (value !== undefined) made.setAttribute(attribute, value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

const clamp = (number, least, most) => Math.max(least, Math.min(number, most));
const isSame = (first, second) => JSON.stringify(first) === JSON.stringify(second);

function lettersOf(column) {
  const letter = String.fromCharCode(65 + (column % 26));
  return column < 26 ? letter : lettersOf(Math.floor(column / 26) - 1) + letter;
}

function addressOf({ top, left, bottom, right }) {
  const first = lettersOf(left) + top;
  return top === bottom && left === right ? first : `${first}:${lettersOf(right)}${bottom}`;
}

// Takes "120", "C" and "C120". What is not given stays as it is in `present`.
function cellNamed(address, present) {
  const [, letters, digits] = address.toUpperCase().replace(/[\s,.]/g, "").match(/^([A-Z]*)(\d*)$/) ?? [];
  if (!letters && !digits) return null;
  const number = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: digits ? Number(digits) : present.row, column: letters ? number - 1 : present.column };
}

// The selection and what is said about it. It joins the grid, the actions and the foot.
class Sheet {
  constructor({ key, name, position }) {
    const { top, left, bottom, right } = position.selection;
    this.key = key;
    this.anchor = { row: top, column: left };
    this.cursor = { row: bottom, column: right };
    this.origin = { top: position.top, left: position.left };
    this.level = position.level;
    this.mustReveal = true;
    this.grid = new Grid(this, name);
    this.actions = new Actions(this);
    this.foot = new Foot(this);
    this.address = element("span", { class: "ms-sheet-address" });
    this.sentence = element("p", { class: "ms-sheet-sentence" });
    this.detail = element("p", { class: "ms-sheet-detail" });
    const words = element("div", { class: "ms-sheet-words", role: "status" }, this.sentence, this.detail);
    const bar = element("div", { class: "ms-sheet-bar" }, this.address, words);
    this.root = element("div", { class: "ms-sheet" }, bar, this.grid.root, this.actions.root, this.foot.root);
    this.root.sheet = this;
  }

  get selection() {
    const { anchor, cursor } = this;
    return {
      top: Math.min(anchor.row, cursor.row),
      left: Math.min(anchor.column, cursor.column),
      bottom: Math.max(anchor.row, cursor.row),
      right: Math.max(anchor.column, cursor.column),
    };
  }

  // Whether what the studio last said is about an earlier selection, or from before a correction.
  get isStale() {
    const { selection, level } = this.data.position;
    const isAwaited = outbox.awaitsReply(this.correction);
    return isAwaited || level !== this.level || !isSame(selection, this.selection);
  }

  update(data) {
    const isNewWindow = !isSame(data.window, this.data?.window);
    this.data = data;
    if (isNewWindow) {
      this.grid.draw(data.window);
      this.foot.draw(data.window);
    }
    this.showReply();
  }

  showReply() {
    const { data } = this;
    if (!this.isStale) {
      if (this.sentence.textContent !== data.sentence) this.sentence.textContent = data.sentence;
      if (this.detail.textContent !== data.detail) this.detail.textContent = data.detail;
      this.actions.draw(data.actions, data.refusal);
    }
    this.mark();
    if (this.wantsActions) this.enterActions();
  }

  mark() {
    this.address.textContent = this.level ? "" : addressOf(this.selection);
    this.root.toggleAttribute("data-stale", this.isStale);
    this.actions.root.setAttribute("aria-busy", this.isStale);
    const level = this.data.window.levels.find(({ key }) => key === this.level);
    this.grid.mark(this.selection, this.cursor, level?.number);
    this.foot.mark(this.level);
    if (this.mustReveal && this.grid.reveal(this.cursor)) this.mustReveal = false;
  }

  moveTo({ row, column }, extending = false, revealing = true) {
    const { height, width, top, left, bottom, right } = this.data.window;
    const { rows, columns } = this.data.size;
    const cursor = { row: clamp(row, 1, height), column: clamp(column, 0, width - 1) };
    Object.assign(this, { cursor, level: "", mustReveal: revealing, wantsActions: false });
    if (!extending) this.anchor = cursor;
    if (revealing) {
      const isInRows = top <= cursor.row && cursor.row <= bottom;
      const isInColumns = left <= cursor.column && cursor.column <= right;
      this.origin = {
        top: isInRows ? top : Math.max(1, cursor.row - rows / 2),
        left: isInColumns ? left : Math.max(0, cursor.column - columns / 2),
      };
    }
    this.mark();
    this.report(REPORT_PAUSE_MS);
  }

  pickLevel(key) {
    this.level = this.level === key ? "" : key;
    this.mark();
    this.report(0);
  }

  slideTo(origin) {
    if (this.mustReveal || isSame(origin, this.origin)) return;
    this.origin = origin;
    this.report(0);
  }

  report(pause) {
    clearTimeout(this.timer);
    const send = () => {
      const position = { ...this.origin, selection: this.selection, level: this.level };
      outbox.press(this.key, position, text("movingAbout"));
    };
    this.timer = setTimeout(send, pause);
  }

  enterActions() {
    this.wantsActions = this.isStale;
    if (!this.isStale) this.actions.focus();
  }

  take({ id, label }, text = "") {
    if (this.isStale) return;
    this.correction = this.data.correction;
    outbox.press(this.correction, [id, text], label);
    this.grid.focus();
  }
}

// The window's cells. The grid itself holds the focus, so that redrawing them never loses it.
class Grid {
  constructor(sheet, name) {
    this.sheet = sheet;
    this.partNames = partNames();
    this.root = element("div", {
      class: "ms-sheet-grid",
      role: "grid",
      tabindex: 0,
      "aria-label": text("sheet", { name }),
      "aria-multiselectable": true,
      "aria-readonly": true,
      onkeydown: (event) => this.pressed(event),
      onmousedown: (event) => this.pointed(event),
      onmouseover: (event) => this.dragged(event),
      onscroll: () => this.scrolled(),
    });
  }

  focus() {
    this.root.focus({ preventScroll: true });
  }

  draw(window) {
    const seen = this.window && this.firstInView();
    this.window = window;
    this.cells = [];
    // Files indent by spaces or by steps of any size, so only the order of the indents is drawn.
    const indents = new Set(window.rows.flatMap(({ cells }) => cells.map((cell) => cell?.indent)));
    this.indents = [...indents].filter(Boolean).sort((first, second) => first - second);
    const margin = 78 + CHARACTER_PX * String(window.height).length;
    this.columns = [];
    let start = margin;
    for (const column of window.columns) {
      const width = Math.max(column.characters, column.tag.length + 2) * CHARACTER_PX + CELL_PADDING_PX;
      this.columns.push({ ...column, width, start });
      start += width;
    }
    this.pinColumns(margin);
    this.rows = window.rows.map((row) => ({ ...row, element: this.drawRow(row) }));
    const widths = [margin, ...this.columns.map(({ width }) => width)];
    this.head = element("thead", { role: "rowgroup" }, this.drawLetters());
    const table = element(
      "table",
      { role: "presentation", style: `width: ${start}px` },
      element("colgroup", {}, ...widths.map((width) => element("col", { style: `width: ${width}px` }))),
      this.head,
      element("tbody", { role: "rowgroup" }, ...this.rows.map((row) => row.element)),
    );
    this.root.setAttribute("aria-rowcount", window.height + 1);
    this.root.setAttribute("aria-colcount", window.width + 1);
    this.root.replaceChildren(table);
    if (seen) this.scrollBackTo(seen);
    this.stickHeader();
  }

  pinColumns(margin) {
    this.pinnedWidth = margin;
    for (const column of this.columns.filter(({ pinned }) => pinned)) {
      column.pinnedAt = this.pinnedWidth;
      this.pinnedWidth += column.width;
    }
  }

  drawLetters() {
    const corner = element("th", { role: "columnheader", class: "ms-pinned", style: "left: 0", "aria-label": text("row") });
    const letters = this.columns.map((column) => {
      const attributes = { role: "columnheader", "aria-colindex": column.number + 2 };
      const header = element("th", attributes, column.letters, column.tag && element("b", {}, ` ${column.tag}`));
      header.target = { column: column.number };
      header.classList.toggle("ms-hidden", column.hidden);
      return pinned(header, column);
    });
    return element("tr", { role: "row", "aria-rowindex": 1 }, corner, ...letters);
  }

  drawRow(row) {
    const number = element("span", {}, `${row.number} `);
    const header = element("th", { role: "rowheader", "aria-colindex": 1 }, number, element("b", {}, row.tag));
    header.target = { row: row.number };
    header.classList.toggle("ms-hidden", row.hidden);
    const cells = row.cells.map((cell, position) => cell && this.drawCell(row, cell, position));
    const attributes = { role: "row", "aria-rowindex": row.number + 1, class: row.header ? "ms-header-row" : undefined };
    return element("tr", attributes, header, ...cells);
  }

  drawCell(row, cell, position) {
    const column = this.columns[position];
    const level = this.window.levels[cell.level - 1];
    const drawn = element("td", {
      role: "gridcell",
      id: `${this.sheet.key}-${column.letters}${row.number}`,
      "data-address": column.letters + row.number,
      "data-part": cell.part,
      "data-level": cell.level && cell.level % TONES,
      "aria-colindex": column.number + 2,
      "aria-description": level && cell.part === "heading" ? level.role : this.partNames[cell.part],
    });
    const [top, left, bottom, right] = cell.merge ?? [row.number, column.number, row.number, column.number];
    Object.assign(drawn, { target: { row: top, column: left }, box: { top, left, bottom, right }, level: cell.level });
    const [rows, columns] = cell.span ?? [1, 1];
    if (rows > 1) drawn.rowSpan = rows;
    if (columns > 1) drawn.colSpan = columns;
    drawn.classList.toggle("ms-centred", row.header && columns > 1 && columns < 7);
    drawn.classList.toggle("ms-bold", Boolean(cell.bold));
    drawn.classList.toggle("ms-number", Boolean(cell.number));
    drawn.classList.toggle("ms-hidden", row.hidden || column.hidden);
    if (cell.text !== undefined) drawn.append(this.drawText(row, cell, position));
    this.cells.push(drawn);
    return columns > 1 ? drawn : pinned(drawn, column);
  }

  drawText(row, cell, position) {
    const span = element("span", {}, cell.text, cell.mark && element("sup", {}, cell.mark));
    if (cell.indent) span.style.paddingLeft = `${(this.indents.indexOf(cell.indent) + 1) * INDENT_PX}px`;
    // As in a spreadsheet, a line that stands alone runs on over the empty cells beside it.
    const isAlone = () => row.cells.slice(position + 1).every((other) => other?.text === undefined);
    const mayRunOn = !row.header && !cell.number && cell.part !== "figure" && !(cell.span?.[0] > 1);
    if (mayRunOn && isAlone()) {
      const last = this.columns.at(-1);
      span.className = "ms-spills";
      span.style.width = "max-content";
      span.style.maxWidth = `${Math.max(last.start + last.width - this.columns[position].start, 600)}px`;
    }
    return span;
  }

  cellAt({ row, column }) {
    return this.cells.find(({ box }) => box.top <= row && row <= box.bottom && box.left <= column && column <= box.right);
  }

  mark({ top, left, bottom, right }, cursor, level) {
    const current = this.cellAt(cursor);
    for (const cell of this.cells) {
      const { box } = cell;
      const isWithin = box.top <= bottom && box.bottom >= top && box.left <= right && box.right >= left;
      const selected = String(isWithin && !level);
      if (cell.ariaSelected !== selected) cell.ariaSelected = selected;
      cell.classList.toggle("ms-picked", Boolean(level) && cell.level === level);
      cell.classList.toggle("ms-cursor", cell === current && !level);
    }
    if (current) this.root.setAttribute("aria-activedescendant", current.id);
    else this.root.removeAttribute("aria-activedescendant");
  }

  // Returns false while the cell is not in the window.
  reveal(cursor) {
    const { root, window } = this;
    const isInWindow = cursor.row >= window.top && cursor.column >= window.left;
    const row = this.rows.find(({ number }) => number === cursor.row)?.element;
    const column = this.columns.find(({ number }) => number === cursor.column);
    if (!row || !column || !isInWindow || !root.clientHeight) return false;
    const within = (scrolled, least, most) => Math.min(Math.max(scrolled, least), most);
    // Scrolling may bring another block's header to the top, which may be taller.
    for (let attempt = 0; attempt < 2; attempt++) {
      const covered = row.classList.contains("ms-stuck") ? this.head.offsetHeight : this.stuckHeight;
      root.scrollTop = within(root.scrollTop, row.offsetTop + row.offsetHeight - root.clientHeight, row.offsetTop - covered);
      this.stickHeader();
    }
    const least = column.start + column.width - root.clientWidth;
    root.scrollLeft = column.pinned ? 0 : within(root.scrollLeft, least, column.start - this.pinnedWidth);
    return true;
  }

  firstInView() {
    const { scrollTop, scrollLeft } = this.root;
    const { top, left } = this.window;
    const row = this.rows.find(({ number, element }) => number >= top && element.offsetTop >= scrollTop) ?? this.rows.at(-1);
    const isSeen = ({ number, start }) => number >= left && start >= scrollLeft + this.pinnedWidth;
    const column = this.columns.find(isSeen) ?? this.columns.at(-1);
    return { row: row.number, y: row.element.offsetTop - scrollTop, column: column.number, x: column.start - scrollLeft };
  }

  scrollBackTo(seen) {
    const row = this.rows.find(({ number }) => number === seen.row);
    const column = this.columns.find(({ number }) => number === seen.column);
    this.root.scrollTop = row ? row.element.offsetTop - seen.y : 0;
    this.root.scrollLeft = column ? column.start - seen.x : 0;
  }

  // The header of the block that is in view stays above its figures, unless it would hide them.
  stickHeader() {
    const edge = this.root.scrollTop + this.head.offsetHeight;
    const block = this.rows.find(({ element }) => element.offsetTop >= edge)?.block;
    const header = this.rows.filter((row) => row.header && row.block === block).map((row) => row.element);
    const height = header.reduce((sum, row) => sum + row.offsetHeight, 0);
    const stuck = height < this.root.clientHeight * 0.4 ? header : [];
    for (const row of this.root.querySelectorAll(".ms-stuck")) row.classList.toggle("ms-stuck", stuck.includes(row));
    this.stuckHeight = this.head.offsetHeight;
    for (const row of stuck) {
      row.classList.add("ms-stuck");
      row.style.setProperty("--top", `${this.stuckHeight}px`);
      this.stuckHeight += row.offsetHeight;
    }
  }

  // Near an edge of the window, the studio is asked for the one around what is in view.
  scrolled() {
    this.stickHeader();
    const { root } = this;
    const { top, left, bottom, right, height, width } = this.window;
    const { rows, columns } = this.sheet.data.size;
    const seen = this.firstInView();
    const below = root.scrollHeight - root.scrollTop - root.clientHeight;
    const beyond = root.scrollWidth - root.scrollLeft - root.clientWidth;
    const isNearRows = (top > 1 && seen.row < top + rows / 8) || (bottom < height && below < root.clientHeight);
    const isNearColumns = (left > 0 && seen.column < left + columns / 9) || (right < width - 1 && beyond < 250);
    if (!isNearRows && !isNearColumns) return;
    this.sheet.slideTo({
      top: isNearRows ? Math.max(1, Math.floor((seen.row - rows * 0.3) / 10) * 10) : top,
      left: isNearColumns ? Math.max(0, Math.floor((seen.column - columns / 4) / 4) * 4) : left,
    });
  }

  pointed(event) {
    const target = event.target.closest("td, th")?.target;
    if (!target || event.button) return;
    // A row's number or a column's letter stands for its cell in line with the cursor.
    this.sheet.moveTo({ ...this.sheet.cursor, ...target }, event.shiftKey, false);
    this.isDragging = true;
    document.addEventListener("mouseup", () => (this.isDragging = false), { once: true });
  }

  dragged(event) {
    const target = event.target.closest("td")?.target;
    if (this.isDragging && target) this.sheet.moveTo(target, true, false);
  }

  pressed(event) {
    const { sheet } = this;
    const { row, column } = sheet.cursor;
    const box = this.cellAt(sheet.cursor)?.box ?? { top: row, left: column, bottom: row, right: column };
    const isFar = event.ctrlKey || event.metaKey;
    const target = {
      ArrowUp: { row: isFar ? 1 : box.top - 1 },
      ArrowDown: { row: isFar ? Infinity : box.bottom + 1 },
      ArrowLeft: { column: isFar ? 0 : box.left - 1 },
      ArrowRight: { column: isFar ? Infinity : box.right + 1 },
      PageUp: { row: row - PAGE_ROWS },
      PageDown: { row: row + PAGE_ROWS },
      Home: { row: isFar ? 1 : row, column: 0 },
      End: { row: isFar ? Infinity : row, column: Infinity },
    }[event.key];
    if (event.altKey || !(target || event.key === "Enter")) return;
    event.preventDefault();
    if (target) sheet.moveTo({ row, column, ...target }, event.shiftKey);
    else sheet.enterActions();
  }
}

function pinned(cell, column) {
  if (column.pinned) {
    cell.classList.add("ms-pinned");
    cell.style.left = `${column.pinnedAt}px`;
  }
  return cell;
}

// The corrections that fit the selection, in a group for each thing that they are about.
class Actions {
  constructor(sheet) {
    this.sheet = sheet;
    this.root = element("div", {
      class: "ms-sheet-actions",
      role: "group",
      "aria-label": text("corrections"),
      onkeydown: (event) => this.pressed(event),
    });
  }

  draw(actions, refusal) {
    if (isSame([actions, refusal], this.drawn)) return;
    this.drawn = [actions, refusal];
    const hadFocus = this.root.contains(document.activeElement);
    const subjects = [...new Set(actions.map(({ subject }) => subject))];
    const groups = subjects.map((subject) => {
      const buttons = actions.filter((action) => action.subject === subject).map((action) => this.drawButton(action));
      return element(
        "div",
        { role: "group", "aria-label": subject },
        element("p", { class: "ms-sheet-subject" }, subject),
        element("div", { class: "ms-sheet-choices" }, ...buttons),
      );
    });
    const alerts = refusal ? [element("p", { role: "alert" }, refusal)] : [];
    this.root.replaceChildren(...alerts, ...groups, element("p", { class: "ms-sheet-hint" }, text("selectionHint")));
    if (hadFocus) this.sheet.grid.focus();
  }

  drawButton(action) {
    const onclick = ({ target, detail }) => {
      if (detail > 1) return; // the reply to its first half may have put another button there
      if (action.prompt) this.ask(action, target);
      else this.sheet.take(action);
    };
    return element("button", { type: "button", "aria-pressed": action.current || undefined, onclick }, action.label);
  }

  ask(action, button) {
    const options = action.options.map(([value, words]) => element("option", { value }, words));
    const field = options.length ? element("select", {}, ...options) : element("input", { autocomplete: "off", dir: "auto" });
    if (!options.length || options.some(({ value }) => value === action.text)) field.value = action.text;
    field.setAttribute("aria-label", action.prompt);
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.sheet.isStale) return;
      this.sheet.take(action, field.value);
      form.remove();
    };
    const form = element("form", { onsubmit }, element("label", {}, action.prompt, field), element("button", {}, text("apply")));
    this.root.querySelector("form")?.remove();
    button.parentElement.after(form);
    field.focus();
    field.select?.();
    form.scrollIntoView({ block: "nearest" });
  }

  focus() {
    this.root.querySelector("button")?.focus();
  }

  pressed(event) {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (event.key === "Escape") {
      this.root.querySelector("form")?.remove();
      this.sheet.grid.focus();
    } else if (step && event.target.matches("button")) {
      event.preventDefault();
      const buttons = [...this.root.querySelectorAll("button")];
      buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
    }
  }
}

// The legend, whose levels can be picked, and the ways to a far row.
class Foot {
  constructor(sheet) {
    this.sheet = sheet;
    this.legend = element("div", { class: "ms-sheet-legend", role: "group", "aria-label": text("legend") });
    this.size = element("span", { class: "ms-sheet-size" });
    const field = element("input", { "aria-label": text("goToCell"), placeholder: text("goToExample"), autocomplete: "off" });
    const onsubmit = (event) => {
      event.preventDefault();
      const corners = field.value.split(":").map((address) => cellNamed(address, sheet.cursor));
      field.ariaInvalid = String(corners.includes(null));
      if (corners.includes(null)) return;
      field.value = "";
      corners.forEach((corner, position) => this.goTo(corner, position > 0));
    };
    const button = (label, row) => {
      const onclick = (event) => this.goTo({ row, column: sheet.cursor.column }, event.shiftKey);
      return element("button", { type: "button", onclick }, label);
    };
    const travel = element("form", { class: "ms-sheet-travel", onsubmit }, field, button(text("top"), 1), button(text("end"), Infinity), this.size);
    this.root = element("div", { class: "ms-sheet-foot" }, this.legend, travel);
  }

  goTo(cell, extending) {
    this.sheet.moveTo(cell, extending);
    this.sheet.grid.focus();
  }

  draw({ levels, rows, height, width }) {
    const present = new Set(rows.flatMap(({ cells }) => cells.filter((cell) => cell?.text).map(({ part }) => part)));
    const parts = Object.entries(partNames()).filter(([part]) => present.has(part));
    this.buttons = levels.map(({ key, number, name, role }) => {
      const onclick = (event) => {
        this.sheet.pickLevel(key);
        if (!event.detail) this.sheet.enterActions(); // pressed by keyboard
      };
      const label = text("nameAndMeaning", { name, text: role });
      const button = element("button", { type: "button", "data-level": number % TONES, onclick }, label);
      return Object.assign(button, { levelKey: key });
    });
    this.legend.replaceChildren(...this.buttons, ...parts.map(([part, words]) => element("span", { "data-part": part }, words)));
    this.size.textContent = `${text("rows", { count: height })}, ${text("columns", { count: width })}`;
  }

  mark(level) {
    for (const button of this.buttons) button.ariaPressed = String(button.levelKey === level);
  }
}
