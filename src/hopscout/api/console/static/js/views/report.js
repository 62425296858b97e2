// The whole view of one search. Each panel is redrawn only by the events that change it.

import { fill, h } from "../dom.js";
import { budget } from "./budget.js";
import { graph } from "./graph.js";
import { answer, sources } from "./sources.js";
import { status } from "./status.js";
import { steps } from "./steps.js";
import { timing } from "./timing.js";

const ENDINGS = ["result", "ended"];
const TURNS = ["action", "observation", "sources"];

export function panel(run, selector, draw, events) {
  const element = h(selector);
  run.watch((name) => {
    if (!name || ENDINGS.includes(name) || events.includes(name)) fill(element, draw(run));
  });
  return element;
}

export const statusPanel = (run, retry) =>
  panel(run, "div.standing", () => status(run, retry), ["sent", "degraded", ...TURNS]);
export const graphPanel = (run) => panel(run, "div.graph", graph, TURNS);

/** Keeps the latest turn in view, unless the user has scrolled away from it. */
function stepsPanel(run) {
  const element = panel(run, "div.steps", steps, TURNS);
  let leftAt = 0;
  run.watch(() => {
    if (element.scrollTop < leftAt - 8) return;
    element.scrollTo(0, element.scrollHeight);
    leftAt = element.scrollTop;
  });
  return element;
}

export function report(run, retry) {
  const titled = (selector, title, content) => h(selector, { "aria-label": title }, h("h2.label", title), content);
  const view = h(
    "div.report",
    statusPanel(run, retry),
    panel(run, "div.answering", answer, ["answer"]),
    titled("section.card", "Hops", graphPanel(run)),
    h(
      "div.columns",
      h(
        "div.stack",
        h(
          "section",
          { "aria-label": "Sources" },
          h("h2.unseen", "Sources"),
          panel(run, "div.stack", sources, ["sources"]),
        ),
        h(
          "div.pair",
          titled("section.card", "Token budget", panel(run, "div", budget, TURNS)),
          titled("section.card", "Time", panel(run, "div", timing, [])),
        ),
      ),
      titled("section.card", "Steps", stepsPanel(run)),
    ),
  );
  run.watch(() => view.classList.toggle("bare", !run.live && !run.result && !run.turns.length));
  return view;
}
