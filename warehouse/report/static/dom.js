// The embedded data, and the only way it reaches the page: as text nodes.

const byId = (id) => document.getElementById(id);

const data = Object.fromEntries(
  Object.entries(JSON.parse(byId("data").textContent)).map(([name, { columns, rows }]) => [
    name,
    rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]]))),
  ]),
);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

function fill(parent, ...children) {
  const present = children.flat(Infinity).filter((child) => child != null && child !== false);
  parent.replaceChildren(...present.map((c) => (c instanceof Node ? c : visible(String(c)))));
}

const joined = (...parts) => parts.filter(Boolean).join(" · ");
const distinct = (values) => [...new Set(values)];
const small = (...children) => element("small", {}, children);
const badge = (tone, text) => element("span", { className: `badge ${tone}` }, text);
const flagNote = (flags) => flags?.length > 0 && small(flags.map(words).join(", "));

// Long names break after an underscore rather than within a word.
const breakable = (name) => name.split(/(?<=_)/).map((part) => [part, element("wbr")]);

function withMeter(text, share) {
  if (share == null) return text;
  const meter = element("span", { className: "meter" });
  meter.style.setProperty("--share", `${100 * share}%`);
  return [text, meter];
}

function showFigures(list, figures) {
  const pair = ([term, value]) => [element("dt", {}, term), element("dd", {}, value)];
  fill(list, Object.entries(figures).map((figure) => element("div", {}, pair(figure))));
}

function offer(select, labels) {
  fill(select, labels.map((label) => element("option", {}, label)));
}
