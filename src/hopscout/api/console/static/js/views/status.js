// Where a search stands, and what went wrong on the way.

import { h, problem } from "../dom.js";
import { counted, degradation, dotted, duration } from "../words.js";

export function progressOf(run) {
  const turn = Math.max(0, ...run.turns.map((each) => each.turn));
  const searching = turn ? `Searching, turn ${turn}…` : "Searching…";
  return {
    waiting: "Waiting…",
    running: run.sources ? "Writing the answer…" : searching,
    stopped: "Stopped",
    failed: "The search failed",
    done: run.sources?.length ? counted(run.sources.length, "source") : "No sources",
  }[run.status];
}

export function status(run, retry) {
  return [
    h(
      "p.status",
      h(run.live ? "strong.working" : "strong", progressOf(run)),
      run.result && h("span.muted", figures(run.result)),
    ),
    run.status === "failed" && problem(run.error, retry),
    run.degraded.length > 0 && h("div.notice", run.degraded.map(degradation).join(" ")),
  ];
}

function figures({ timings, turns, num_queries, policy }) {
  const queries = counted(num_queries, "query", "queries");
  return dotted(duration(timings.total_ms), turns && counted(turns, "turn"), queries, policy !== "none" && policy);
}
