// The question form: starts a search, or one at each effort, and stops it.

import { announce, byId, fill, h } from "./dom.js";
import { Run } from "./run.js";
import { comparison } from "./views/comparison.js";
import { report } from "./views/report.js";
import { progressOf } from "./views/status.js";
import { EFFORTS } from "./words.js";

const form = byId("ask");
const question = byId("question");
let collection;
let control;

export function setUpAsking() {
  for (const radio of form.elements.effort) radio.parentElement.title = EFFORTS[radio.value].work;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    ask(event.submitter === byId("compare"));
  });
  question.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit(byId("search"));
  });
  byId("stop").addEventListener("click", () => control.abort());
}

/** Clears the page for another collection. */
export function resetAsking(chosen, suggestions) {
  if (chosen === collection) return;
  collection = chosen;
  control?.abort();
  fill(byId("outcome"), invitation(suggestions));
}

function invitation(suggestions) {
  function suggest(text) {
    question.value = text;
    question.focus();
    form.requestSubmit(byId("search"));
  }
  return h(
    "div.invitation",
    h("h2", `Ask ${collection} a question`),
    h("p.muted", "It can span documents: name one thing, and ask about another that it leads to."),
    suggestions.map((text) => h("button", { type: "button", onclick: () => suggest(text) }, text)),
  );
}

async function ask(comparing) {
  control?.abort();
  const mine = (control = new AbortController());
  const answer = !comparing && !byId("answering").hidden && form.elements.answer.checked;
  const efforts = comparing ? Object.keys(EFFORTS) : [form.elements.effort.value];
  const runs = efforts.map((effort) => new Run(collection, { query: question.value, effort, answer }));
  const retry = () => ask(comparing);
  fill(byId("outcome"), comparing ? comparison(runs, retry) : report(runs[0], retry));
  byId("stop").hidden = false;
  // One after another, so that they neither slow each other nor exceed a tenant's quota of searches at once.
  for (const run of runs) {
    run.addEventListener("change", ({ detail }) => {
      if (mine === control && detail !== "answer") announce(`${EFFORTS[run.request.effort].name}: ${progressOf(run)}`);
    });
    await run.perform(mine.signal);
  }
  if (mine !== control) return;
  if (document.activeElement === byId("stop")) question.focus();
  byId("stop").hidden = true;
}
