// Painting a scene's map and placing its tokens. All it does is fill in the form's own fields: the map and the cells.

const OPEN = ".";
const WALL = "#";
const NEW_MAP = { width: 10, height: 6 };
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

const column = (x) => (LETTERS[Math.floor(x / LETTERS.length) - 1] ?? "") + LETTERS[x % LETTERS.length];
const cellName = (x, y) => column(x) + (y + 1);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

export class Painter {
  constructor(root) {
    this.root = root;
    this.form = root.closest("form");
    this.text = this.form.elements.map;
    this.board = root.querySelector(".board");
    this.sizes = [root.querySelector("#map-width"), root.querySelector("#map-height")];
    this.held = null;
    this.text.closest("details").open = false;
    this.form.classList.add("painted");
    this.listen();
    this.read();
  }

  get tool() {
    return this.form.elements.tool.value;
  }

  listen() {
    const { root, board } = this;
    root.querySelector("[data-do=make]").onclick = () => this.resize(NEW_MAP.width, NEW_MAP.height);
    root.querySelector("[data-do=clear]").onclick = () => this.resize(0, 0);
    for (const size of this.sizes) {
      size.onchange = () => this.sizes.every((each) => each.value && each.validity.valid) && this.resize(...this.sizes.map((each) => +each.value));
    }
    this.form.addEventListener("change", ({ target }) => {
      if (target.name === "tool") this.hold(null);
      else if (target === this.text || target.closest("[data-role]")) this.read();
    });
    board.addEventListener("pointerdown", (event) => this.press(event));
    board.addEventListener("pointermove", (event) => this.drag(event));
    document.addEventListener("pointerup", (event) => this.release(event));
    document.addEventListener("pointercancel", () => (this.pressed = null));
    board.addEventListener("keydown", (event) => this.key(event));
  }

  // From the fields

  read() {
    const lines = this.text.value.split("\n").map((line) => line.replace(/\s/g, "")).filter(Boolean);
    const most = +this.root.dataset.longest;
    this.rows = lines.slice(0, most).map((line) => [...line.padEnd(lines[0].length, OPEN).slice(0, Math.min(most, lines[0].length))]);
    this.tokens = [...this.form.querySelectorAll("[data-role]")].flatMap((role) => {
      const field = (key) => this.form.elements[`${role.dataset.role}.${key}`];
      const count = Math.min(Math.max(+field("count").value || 1, 1), +field("count").max);
      const cells = field("at").value.toUpperCase().split(/[\s,;]+/).filter(Boolean);
      const name = field("name").value.trim();
      return Array.from({ length: count }, (_, copy) => ({
        name: count > 1 ? `${name} ${copy + 1}` : name,
        mark: count > 1 ? `${[...name][0] ?? ""}${copy + 1}` : [...name].slice(0, 2).join(""),
        side: field("side").value,
        hidden: field("hidden").checked,
        at: cells[copy],
        field: field("at"),
      }));
    });
    this.held = null;
    this.build();
  }

  // To the fields

  write() {
    this.text.value = this.rows.map((row) => row.join("")).join("\n");
    this.text.dispatchEvent(new Event("input", { bubbles: true }));
    this.text.rows = Math.max(this.rows.length, 2);
    for (const { field } of this.tokens) {
      field.value = this.tokens.filter((token) => token.field === field && token.at).map((token) => token.at).join(", ");
    }
  }

  resize(width, height) {
    this.rows = Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => this.rows[y]?.[x] ?? OPEN));
    this.build();
    for (const token of this.tokens) if (!this.cells.has(token.at)) token.at = undefined;
    this.write();
    this.showTokens();
  }

  // Drawing

  build() {
    const drawn = this.rows.length > 0;
    this.root.querySelector("[data-when=none]").hidden = drawn;
    this.root.querySelector("[data-when=drawn]").hidden = !drawn;
    [this.sizes[0].value, this.sizes[1].value] = drawn ? [this.rows[0].length, this.rows.length] : ["", ""];
    this.cells = new Map();
    this.board.replaceChildren();
    this.board.style.setProperty("--columns", this.rows[0]?.length ?? 0);
    if (drawn) this.board.insertRow().append(element("th"), ...this.rows[0].map((_, x) => element("th", column(x))));
    this.rows.forEach((row, y) => {
      const line = this.board.insertRow();
      line.append(element("th", y + 1));
      row.forEach((ground, x) => {
        const cell = Object.assign(line.insertCell(), { x, y, tabIndex: x || y ? -1 : 0 });
        Object.assign(cell.dataset, { cell: cellName(x, y), ground });
        this.cells.set(cell.dataset.cell, cell);
        this.describe(cell);
      });
    });
    this.showTokens();
  }

  showTokens() {
    for (const old of this.board.querySelectorAll(".counter")) {
      const cell = old.parentElement;
      old.remove();
      this.describe(cell);
    }
    const buttons = this.tokens.map((token) => {
      const cell = this.cells.get(token.at);
      cell?.replaceChildren(this.counter(token));
      if (cell) this.describe(cell, token);
      const button = Object.assign(element("button", "", "small quiet"), { type: "button" });
      button.append(this.counter(token), `${token.name} · ${token.at ?? "?"}`);
      button.setAttribute("aria-pressed", token === this.held);
      button.onclick = () => {
        this.form.elements.tool.value = "move";
        this.hold(token);
        this.focus(cell ?? this.board.querySelector("td[tabindex='0']"));
      };
      return button;
    });
    this.root.querySelector(".tokens").replaceChildren(...buttons);
    this.board.classList.toggle("painting", this.tool !== "move");
  }

  counter(token) {
    const counter = element("span", token.mark, `counter${token.hidden ? " lurking" : ""}${token === this.held ? " held" : ""}`);
    counter.dataset.side = token.side;
    counter.setAttribute("aria-hidden", true);
    return counter;
  }

  describe(cell, token) {
    const ground = this.root.querySelector(`.tools [data-ground="${CSS.escape(cell.dataset.ground)}"]`)?.parentElement.textContent;
    cell.setAttribute("aria-label", [cell.dataset.cell, ground, token?.name].filter(Boolean).join(", "));
  }

  // Acting

  tokenOn(cell) {
    return this.tokens.find((token) => token.at === cell.dataset.cell);
  }

  hold(token) {
    this.held = token;
    this.showTokens();
  }

  paint(cell, ground) {
    if (cell.dataset.ground === ground || (ground === WALL && this.tokenOn(cell))) return;
    this.rows[cell.y][cell.x] = cell.dataset.ground = ground;
    this.describe(cell, this.tokenOn(cell));
    this.write();
  }

  // Two tokens change places.
  putDown(cell) {
    if (cell.dataset.ground === WALL) return;
    const other = this.tokenOn(cell);
    if (other) other.at = this.held.at;
    this.held.at = cell.dataset.cell;
    this.root.querySelector("[role=status]").textContent = `${this.held.name}: ${this.held.at}`;
    this.write();
    this.hold(null);
  }

  use(cell) {
    if (this.tool !== "move") this.paint(cell, this.tool);
    else if (this.held) this.putDown(cell);
    else this.hold(this.tokenOn(cell) ?? null);
  }

  focus(cell) {
    this.board.querySelector("td[tabindex='0']").tabIndex = -1;
    cell.tabIndex = 0;
    cell.focus();
  }

  // A finger's events all name the element that it first touched, so the cell is found by the place.
  cellUnder({ clientX, clientY }) {
    return document.elementFromPoint(clientX, clientY)?.closest(".board td");
  }

  press(event) {
    const cell = this.cellUnder(event);
    if (!cell || event.button) return;
    // With a token in hand a finger may only be scrolling, so it is put down on letting go.
    const wasHolding = Boolean(this.held);
    this.pressed = { cell, wasHolding, x: event.clientX, y: event.clientY };
    this.board.setPointerCapture(event.pointerId);
    if (!wasHolding) this.use(cell);
  }

  // A quick stroke skips cells between its events, so the whole way is walked.
  drag({ clientX, clientY }) {
    const { pressed } = this;
    if (!pressed || this.tool === "move") return;
    const steps = Math.ceil((3 * Math.hypot(clientX - pressed.x, clientY - pressed.y)) / pressed.cell.offsetWidth);
    for (let step = 1; step <= steps; step++) {
      const along = (from, to) => from + ((to - from) * step) / steps;
      const cell = this.cellUnder({ clientX: along(pressed.x, clientX), clientY: along(pressed.y, clientY) });
      if (cell) this.paint(cell, this.tool);
    }
    Object.assign(pressed, { x: clientX, y: clientY });
  }

  release(event) {
    const { pressed } = this;
    const cell = pressed && this.cellUnder(event);
    this.pressed = null;
    if (cell && this.held && (pressed.wasHolding || cell !== pressed.cell)) this.putDown(cell);
  }

  key(event) {
    const cell = event.target;
    const step = STEPS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) this.focus(this.cells.get(cellName(cell.x + step[0], cell.y + step[1])) ?? cell);
    else if (event.key === "Enter" || event.key === " ") this.use(cell);
    else if (event.key === "Escape") this.hold(null);
    else if (event.key === "Tab") return;
    // The desk's one-letter shortcuts would leave the page, and the unsaved map with it.
    event.stopPropagation();
    if (step || event.key === " ") event.preventDefault();
  }
}
