// A table that is searched, sorted and paged through the address. On paper it has every row.

import { parameter, remember } from "./address.js";
import { element, fill } from "./dom.js";
import { count, counted, joined } from "./format.js";
import { found } from "./search.js";

const collator = new Intl.Collator("en", { numeric: true });
const isPrinting = () => document.documentElement.classList.contains("printing");

// Rows without a value go last in either direction.
const byValue = (key, sign) => (first, second) => {
  const [a, b] = [first[key], second[key]];
  if (a == null || b == null) return (a == null) - (b == null);
  return sign * (typeof a === "string" ? collator.compare(a, b) : a - b);
};

class Table {
  #body = element("tbody");
  #tally = element("p", { className: "note", role: "status" });
  #pages = element("select", { onchange: () => this.#turnTo(this.#pages.selectedIndex + 1) });
  #previous = this.#pageButton("Previous", -1);
  #next = this.#pageButton("Next", 1);
  #pager = element(
    "div",
    { className: "controls unprinted" },
    this.#previous,
    this.#pages,
    this.#next,
  );
  #isTyping = false;

  constructor({ label, noun, columns, rows, name, search, footnote, pageSize = 50, isMarked }) {
    Object.assign(this, { noun, columns, rows, search, footnote, pageSize, isMarked });
    this.prefix = name ? `${name}.` : "";
    this.#pages.ariaLabel = `Page of ${label}`;
    this.headers = columns.map((column) => this.#header(column));
    const head = element("thead", {}, element("tr", {}, this.headers));
    this.scroller = element(
      "div",
      { className: "scroller", tabIndex: 0, role: "group", ariaLabel: label },
      element("table", { ariaLabel: label }, head, this.#body),
    );
    const foot = element("div", { className: "tally between" }, this.#tally, this.#pager);
    this.parts = [search && this.#searchBox(), this.scroller, foot];
    this.#draw();
  }

  #get(key) {
    return parameter(this.prefix + key) ?? "";
  }

  #set(changes, options) {
    const all = Object.entries({ page: null, ...changes });
    remember(Object.fromEntries(all.map(([key, value]) => [this.prefix + key, value])), options);
    this.#draw();
  }

  // One search is one step for Back, however many keys it took.
  #searchBox() {
    const input = element("input", {
      id: `${this.prefix}q`,
      type: "search",
      value: this.#get("q"),
      maxLength: 200,
      ariaLabel: `Search ${this.noun}s`,
      placeholder: `Search ${this.search.hint}`,
      oninput: () => {
        this.#set({ q: input.value }, { replace: this.#isTyping });
        this.#isTyping = true;
      },
      onblur: () => (this.#isTyping = false),
    });
    return element("div", { className: "controls padded" }, input, this.search.beside);
  }

  #header({ title, key, kind, hint = "" }) {
    const onclick = () => this.#set({ sort: this.#get("sort") === key ? `-${key}` : key });
    const button = element("button", { type: "button", title: hint, onclick }, title);
    return element("th", { scope: "col", className: kind }, button);
  }

  #pageButton(text, step) {
    const onclick = () => this.#turnTo(this.#pages.selectedIndex + 1 + step);
    return element("button", { type: "button", className: "action", onclick }, text);
  }

  #turnTo(page) {
    if (page < 1 || page > this.#pages.length) return;
    this.#set({ page: page > 1 ? page : null });
    if (this.scroller.getBoundingClientRect().top < 0) this.scroller.scrollIntoView();
  }

  #sorted(rows) {
    const [, minus, key] = /^(-?)(.*)$/s.exec(this.#get("sort"));
    for (const [i, header] of this.headers.entries()) {
      const order = minus ? "descending" : "ascending";
      header.ariaSort = this.columns[i].key === key ? order : null;
    }
    const isKnown = this.columns.some((column) => column.key === key);
    return isKnown ? rows.toSorted(byValue(key, minus ? -1 : 1)) : rows;
  }

  #paged(rows) {
    const size = isPrinting() ? Math.max(rows.length, 1) : this.pageSize;
    const pages = Math.ceil(rows.length / size);
    const page = Math.min(Math.max(Number.parseInt(this.#get("page"), 10) || 1, 1), pages);
    const range = (i) => `${count(i * size + 1)}–${count(Math.min((i + 1) * size, rows.length))}`;
    const option = (_, i) => element("option", { selected: i + 1 === page }, range(i));
    fill(this.#pages, Array.from({ length: pages }, option));
    this.#pager.hidden = pages < 2;
    // Not `disabled`, which would drop the keyboard's focus.
    this.#previous.ariaDisabled = page === 1;
    this.#next.ariaDisabled = page === pages;
    return rows.slice((page - 1) * size, page * size);
  }

  #draw() {
    const query = this.search ? this.#get("q").slice(0, 200).trim() : "";
    const rows = query ? found(this.rows, this.search, query) : this.rows;
    fill(
      this.#body,
      this.#paged(this.#sorted(rows)).map((row) => this.#line(row)),
    );
    this.scroller.hidden = rows.length === 0;
    const all = counted(this.rows.length, this.noun);
    const tally = query ? `${count(rows.length)} of ${all} match “${query}”` : all;
    fill(this.#tally, joined(tally, this.footnote));
  }

  #line(row) {
    const cells = this.columns.map(({ kind, show }) =>
      element("td", { className: kind }, show(row)),
    );
    return element("tr", this.isMarked?.(row) ? { ariaCurrent: "true" } : {}, cells);
  }
}

// `name` keeps apart the state of several tables in a view. `search` is {hint, fields(row)}, and
// may have menus `beside` it.
export const table = (options) => new Table(options).parts;
