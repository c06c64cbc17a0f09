// Links between views. Where there is nothing to lead to, the text stands alone.

import { href } from "./address.js";
import { rows } from "./data.js";
import { breakable, element } from "./dom.js";
import { MISSING, duration } from "./format.js";

let kernelIds;

export const link = (view, parameters, ...text) => element("a", { href: href(view, parameters) }, text);

export const runHref = (run) => href("run", { id: run });

export const runLink = (run, text) => (run ? link("run", { id: run }, text) : text);

export const latencyLink = (run, ns) => (ns == null ? MISSING : runLink(run, duration(ns)));

// By id, so that the link outlives a rename.
export const teamLink = (source, team, name) =>
  team == null ? (name ?? MISSING) : link("team", { source, id: team }, name ?? `User ${team}`);

export function kernelIdOf({ source = "sol-execbench", operation }) {
  kernelIds ??= new Map(rows("kernels").map((kernel) => [kernel.operation, kernel.kernel_id]));
  return source === "sol-execbench" ? kernelIds.get(operation) : undefined;
}

export const kernelNumber = (id) => id != null && `kernel ${id}`;

export function operationLink(row) {
  const [id, name] = [kernelIdOf(row), breakable(row.operation ?? "")];
  return id == null ? name : link("kernel", { id, stack: row.stack }, name);
}
