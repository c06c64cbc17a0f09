// A team's next moves on SOL-ExecBench, entered or not, by what each adds to its collection's score.

import { numberColumn, textColumn } from "../columns.js";
import { cutNote, rows } from "../data.js";
import { note, panel } from "../dom.js";
import { data } from "../embedded.js";
import { counted, duration, score } from "../format.js";
import { listing } from "../table.js";

const COLUMNS = [
  numberColumn("Adds", "collection_gain", {
    format: (gain) => `+${gain.toFixed(6)}`,
    hint: "To the collection's score",
  }),
  numberColumn("Score", "sol_score", { format: (now) => (now == null ? "not entered" : score(now)) }),
  textColumn("Goal", "goal", { format: (goal) => data.move_goals[goal] }),
  numberColumn("Needs", "speedup", {
    show: (move) => (move.speedup ? `${move.speedup.toFixed(3)}×` : duration(move.goal_ns)),
    hint: "The speed-up, or the latency, that reaches the goal",
  }),
];

const largestFirst = (a, b) =>
  b.collection_gain - a.collection_gain || (a.operation > b.operation) - (a.operation < b.operation);

export function nextMoves(team, holdings, kernelColumn, search) {
  const unestimated = rows("unestimated", { team });
  const isOpen = ({ operation, collection, gpu }) =>
    !holdings.some((h) => h.operation === operation && h.gpu === gpu) &&
    !unestimated.some((u) => u.collection === collection && u.gpu === gpu && !u.has_openings);
  const moves = [...rows("moves", { team }), ...rows("moves", { team: null }).filter(isOpen)];
  const why = (u) =>
    note(`No estimate for ${counted(u.kernels, "kernel")} of ${u.collection}: ${u.why_unknown}.`);
  return [
    listing({
      name: "moves",
      title: "Next moves",
      about: data.move_assumption,
      noun: "move",
      columns: [kernelColumn, ...COLUMNS],
      rows: moves.filter((move) => move.collection_gain != null).toSorted(largestFirst),
      search,
      footnote:
        cutNote("moves", "internal.team_moves") || cutNote("unestimated", "internal.team_moves"),
    }),
    panel(unestimated.map(why)),
  ];
}
