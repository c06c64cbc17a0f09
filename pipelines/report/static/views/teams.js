// The teams of every source, and what `kernelrank team` tells of one.

import { parameter } from "../address.js";
import { nameColumn, numberColumn, richColumn, scoreColumn, textColumn } from "../columns.js";
import { cutNote, row, rows, sourceNames, sourceTitle } from "../data.js";
import { badge, badges, card, figures, heading, padded, small, warning } from "../dom.js";
import { MISSING, count, day, duration, gap, joined, orMissing, score } from "../format.js";
import {
  SOL,
  contestLink,
  kernelIdOf,
  kernelNumber,
  latencyLink,
  link,
  operationLink,
  runLink,
  teamLink,
} from "../links.js";
import { listing } from "../listing.js";
import { table } from "../table.js";

const fineScore = orMissing((value) => value.toFixed(6));
const outOf = (part, whole) => (part == null ? MISSING : `${count(part)} of ${count(whole)}`);
const about = (each) =>
  small(joined(kernelNumber(kernelIdOf(each)) || each.gpu, each.label, each.collection));

const TEAM_COLUMNS = [
  nameColumn("Team", "username", (each) => [
    teamLink(each.source, each.team, each.username),
    small(each.former_names.length > 0 && `formerly ${each.former_names.join(", ")}`),
  ]),
  textColumn("Source", "source", (each) => sourceTitle(each.source)),
  numberColumn("Results", "results", count),
];

const PLACE_COLUMNS = [
  textColumn("Collection", "collection", (p) => [
    link("standings", { collection: p.collection, gpu: p.gpu, stack: p.stack }, p.collection),
    small(p.is_official ? "official board" : "from the results held here"),
  ]),
  richColumn("Place", "place", (p) => outOf(p.place, p.entrants)),
  scoreColumn("Score", "score"),
  textColumn("Behind the next by", "gap_to_next", (p) => [
    fineScore(p.gap_to_next),
    small(p.next_team_id && teamLink(p.source, p.next_team_id, p.next_team)),
  ]),
  textColumn("Ahead by", "lead_over_chaser", (p) => [
    fineScore(p.lead_over_chaser),
    small(p.chaser),
  ]),
  richColumn("Entered", "kernels_entered", (p) => outOf(p.kernels_entered, p.kernels)),
];

const KERNEL = nameColumn("Kernel", "operation", (each) => [contestLink(each), about(each)]);
const SCORE = numberColumn("Score", "sol_score", score);
const BOARD = numberColumn("Board", "board_rank", count, "NVIDIA's own rank, by score");

const HOLDING_COLUMNS = [
  KERNEL,
  textColumn("Holds", "holds_record", (h) =>
    badges(h.leads && badge("good", "lead"), h.holds_record && badge("accent", "record")),
  ),
  richColumn("Place", "place", (h) => outOf(h.place, h.entrants), "By latency"),
  richColumn("Latency", "latency_ns", (h) => latencyLink(h.run, h.latency_ns)),
  textColumn("Gap to the record", "gap", (h) => [
    gap(h.gap),
    small(!h.holds_record && h.record_holder),
  ]),
];

const GAIN_COLUMNS = [
  KERNEL,
  numberColumn("Gain", "score_gain", (gain) => `+${score(gain)}`),
  SCORE,
  BOARD,
  numberColumn(
    "Next place at",
    "speedup_to_next",
    orMissing((ratio) => `${ratio.toFixed(3)}×`),
    "The speed-up that reaches the next score",
  ),
];

const stake = (loss, ns, points) => (loss.lost === "lead" ? score(points) : duration(ns));

const LOSS_COLUMNS = [
  KERNEL,
  textColumn("Lost", "lost"),
  textColumn("On", "lost_at", (loss) => day(loss.lost_at)),
  textColumn("To", "taken_by", (loss) => teamLink(loss.source, loss.taken_by_team, loss.taken_by)),
  richColumn("Was", "latency_ns", (loss) => stake(loss, loss.latency_ns, loss.sol_score)),
  richColumn("Taken with", "new_latency_ns", (loss) =>
    runLink(loss.run, stake(loss, loss.new_latency_ns, loss.new_score)),
  ),
];

const KERNEL_SEARCH = {
  hint: "id, name, collection",
  fields: (each) => [
    kernelNumber(kernelIdOf(each)),
    each.operation,
    each.label,
    each.collection,
    each.gpu,
  ],
};

export const teams = () => [
  heading(
    "Teams",
    "Each source numbers its teams in its own way, so a namesake elsewhere is another row.",
  ),
  card(
    null,
    null,
    table({
      label: "Teams",
      noun: "team",
      columns: TEAM_COLUMNS,
      rows: rows("entrants"),
      search: {
        hint: "name, former name, source",
        fields: (each) => [each.username, each.former_names, sourceNames(each.source)],
      },
      footnote: cutNote("entrants", "teams"),
    }),
  ),
];

const section = (name, title, explanation, options) =>
  listing(title, explanation, { name, noun: "kernel", search: KERNEL_SEARCH, ...options });

function notEntered(source, holdings) {
  const entered = new Set(holdings.map((each) => each.operation));
  return rows("listed", { source, operation: (operation) => !entered.has(operation) });
}

export function team() {
  const own = { team: parameter("id"), source: parameter("source") ?? SOL };
  const found = row("entrants", own);
  if (!found)
    return warning(
      `This page has no team ${own.team ?? ""} of ${own.source}. `,
      link("teams", {}, "See all teams."),
    );
  const isScored = own.source === SOL;
  const [holdings, losses] = [rows("holdings", own), rows("losses", own)];
  const footnote = cutNote("holdings", "team_kernels");
  const cuts = [footnote, cutNote("losses", "changes"), cutNote("places", "collection_standings")];
  // Where rankings were cut, one that is missing may have been entered.
  const open = footnote ? [] : notEntered(own.source, holdings);
  const isHeld = (each) => each.leads || each.holds_record;
  const columns = isScored ? [...HOLDING_COLUMNS, SCORE, BOARD] : HOLDING_COLUMNS;
  const former = found.former_names.length > 0 && `formerly ${found.former_names.join(", ")}`;
  const headline = figures({
    "Leads, by score": isScored && count(holdings.filter((each) => each.leads).length),
    "Records, by latency": count(holdings.filter((each) => each.holds_record).length),
    "Lost and not won back": count(losses.length),
    "Rankings entered": !footnote && count(holdings.length),
    "Kernels not entered": !footnote && count(open.length),
  });
  return [
    heading(found.username, joined(sourceTitle(own.source), `user ${found.team}`, former)),
    card(null, null, padded(headline, cuts.map((each) => warning(each)))),
    section("places", "Collections", "On the current stack.", {
      noun: "collection",
      columns: PLACE_COLUMNS,
      rows: rows("places", own),
      search: false,
    }),
    section("held", "Leads and records", null, { columns, rows: holdings.filter(isHeld) }),
    section("lost", "Lost and not won back", null, {
      noun: "title",
      columns: LOSS_COLUMNS,
      rows: losses,
    }),
    section(
      "gains",
      "Most score for a 10% speed-up",
      "An estimate, which treats each kernel as one workload.",
      {
        columns: GAIN_COLUMNS,
        rows: holdings
          .filter((each) => each.score_gain > 0)
          .toSorted((a, b) => b.score_gain - a.score_gain),
      },
    ),
    section("near", "Nearest records", null, {
      columns: columns.filter((column) => column.key !== "holds_record"),
      rows: holdings.filter((each) => !each.holds_record).toSorted((a, b) => a.gap - b.gap),
    }),
    section("open", "Kernels not entered", null, {
      columns: [nameColumn("Kernel", "operation", (each) => [operationLink(each), about(each)])],
      rows: open,
    }),
  ];
}
