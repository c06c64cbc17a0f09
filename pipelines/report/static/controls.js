// Menus, whose choice is a parameter of the address, and a button that copies.

import { go, parameter } from "./address.js";
import { element, fill, warning } from "./dom.js";
import { stackLabel, visible } from "./format.js";

// `options` are values, of which the first is the default. A link may outlive what it names, and
// then the menu says so. `clears` names the choices that depend on this one.
export function choose(name, title, options, { label = String, clears = [] } = {}) {
  const asked = parameter(name);
  const place = options.findIndex((option) => String(option) === asked);
  const cleared = Object.fromEntries(clears.map((each) => [each, null]));
  const select = element(
    "select",
    {
      id: `choose-${name}`,
      onchange: () => go({ ...cleared, [name]: options[select.selectedIndex] }),
    },
    options.map((option, i) => element("option", { selected: i === place }, label(option))),
  );
  const value = options[Math.max(place, 0)];
  const menu = [
    element("label", { htmlFor: select.id }, element("span", {}, title), select),
    asked != null &&
      place < 0 &&
      warning(
        `This page has no ${title.toLowerCase()} “${asked}” here, so it shows “${label(value)}”.`,
      ),
  ];
  return [value, menu];
}

// The rows of the chosen GPU and stack. A menu for the GPU appears once there are two.
export function onChosenStack(all) {
  const gpus = [...new Set(all.map((each) => each.gpu))];
  const [gpu, gpuMenu] = choose("gpu", "GPU", gpus, { clears: ["stack"] });
  const onGpu = all.filter((each) => each.gpu === gpu);
  const stacks = [...new Set(onGpu.map((each) => each.stack))];
  const [stack, menu] = choose("stack", "Stack", stacks, {
    label: (each) => stackLabel({ gpu, stack: each }),
  });
  return [onGpu.filter((each) => each.stack === stack), [gpus.length > 1 && gpuMenu, menu]];
}

export function copyable(what, text) {
  const block = element("pre");
  block.textContent = text.split("\n").map(visible).join("\n");
  const outcome = element("span", { className: "note", role: "status" });
  async function onclick() {
    getSelection().selectAllChildren(block);
    try {
      await navigator.clipboard.writeText(block.textContent);
      fill(outcome, "Copied.");
    } catch {
      fill(outcome, "The browser refused. The text is selected, for you to copy.");
    }
  }
  const button = element(
    "button",
    { type: "button", className: "action", onclick },
    `Copy ${what}`,
  );
  return [block, element("div", { className: "controls unprinted" }, button, outcome)];
}
