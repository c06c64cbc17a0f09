// A table that sorts by any column, and whose rows can be searched and picked.

const collator = new Intl.Collator("en", { numeric: true });

// A column is {title, key, kind, show, hint}: `key` sorts it, and `show(row)` makes its cell.
const column = (kind) => (title, key, show, hint) => ({
  kind,
  title,
  key,
  hint,
  show: show ?? ((row) => row[key] ?? MISSING),
});
const nameColumn = column("name");
const textColumn = column("text");
const richColumn = column("number");
const numberColumn = (title, key, format, hint) =>
  richColumn(title, key, (row) => format(row[key]), hint);
const scoreColumn = (title, key) =>
  richColumn(title, key, (row) => withMeter(score(row[key]), row[key]));

class Table {
  #rows = [];
  #shown = [];
  #footnote = "";
  #order = null;
  picked = null;
  #body = element("tbody");
  #tally = element("p", { className: "tally note" });

  // With `search`, an input, rows are matched on `searchText(row)`. With `onPick`, the first
  // column becomes buttons, which share one tab stop and answer to the arrow keys.
  constructor(host, { label, noun, columns, search, searchText, onPick }) {
    Object.assign(this, { noun, columns, search, searchText, onPick });
    this.headers = columns.map((each) => this.#header(each));
    const head = element("thead", {}, element("tr", {}, this.headers));
    this.scroller = element(
      "div",
      { className: "scroller", tabIndex: 0, role: "group", ariaLabel: label },
      element("table", { ariaLabel: label }, head, this.#body),
    );
    fill(host, this.scroller, this.#tally);
    if (search) {
      this.#tally.role = "status";
      search.addEventListener("input", () => this.#draw());
    }
    if (onPick) this.#body.addEventListener("keydown", (event) => this.#move(event));
  }

  show(rows, footnote = "") {
    this.#rows = rows;
    this.#footnote = footnote;
    this.#draw();
  }

  pick(row, cause) {
    this.picked = row;
    this.#markPicked();
    this.onPick(row, cause);
  }

  #header(each) {
    const onclick = () => this.#sortBy(each);
    const button = element("button", { type: "button", title: each.hint ?? "", onclick }, each.title);
    return element("th", { scope: "col", className: each.kind }, button);
  }

  #sortBy(by) {
    const sign = this.#order?.by === by ? -this.#order.sign : 1;
    this.#order = { by, sign };
    this.headers.forEach((header, i) => {
      header.ariaSort = this.columns[i] === by ? (sign > 0 ? "ascending" : "descending") : null;
    });
    this.#draw();
  }

  // Rows without a value go last in either direction.
  #compare(first, second) {
    const [a, b] = [first, second].map((row) => row[this.#order.by.key]);
    if (a == null || b == null) return (a == null) - (b == null);
    return this.#order.sign * (typeof a === "string" ? collator.compare(a, b) : a - b);
  }

  #draw() {
    const terms = this.search?.value.toLowerCase().match(/\S+/g) ?? [];
    const matches = (row) => terms.every((t) => this.searchText(row).toLowerCase().includes(t));
    this.#shown = this.#rows.filter(matches);
    if (this.#order) this.#shown.sort((a, b) => this.#compare(a, b));
    fill(this.#body, this.#shown.map((row) => this.#line(row)));
    this.scroller.hidden = this.#shown.length === 0;
    this.scroller.scrollTop = 0;
    if (this.onPick) this.#markPicked();
    const part = terms.length > 0 ? `${count(this.#shown.length)} of ` : "";
    fill(this.#tally, joined(this.noun && part + counted(this.#rows.length, this.noun), this.#footnote));
  }

  #line(row) {
    const cells = this.columns.map(({ kind, show }) => element("td", { className: kind }, show(row)));
    if (!this.onPick) return element("tr", {}, cells);
    fill(cells[0], element("button", { type: "button" }, [...cells[0].childNodes]));
    return element("tr", { onclick: () => this.pick(row, "click") }, cells);
  }

  #markPicked() {
    const place = this.#shown.indexOf(this.picked);
    this.#body.querySelectorAll("button").forEach((button, i) => {
      button.ariaCurrent = i === place ? "true" : null;
      button.tabIndex = i === Math.max(place, 0) ? 0 : -1;
    });
  }

  #move(event) {
    const [here, last] = [event.target.closest("tr").sectionRowIndex, this.#shown.length - 1];
    const there = { ArrowDown: here + 1, ArrowUp: here - 1, Home: 0, End: last }[event.key];
    if (!this.#shown[there]) return;
    event.preventDefault();
    this.#body.rows[there].querySelector("button").focus();
    this.pick(this.#shown[there], "arrow");
  }
}

// `total` comes from SQL, which counts before it cuts.
const cutNote = (rows, view) =>
  rows.length < rows[0]?.total &&
  `Showing ${count(rows.length)} of ${count(rows[0].total)}. The SQL view “${view}” has them all.`;
