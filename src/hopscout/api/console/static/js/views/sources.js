// The sources, and the answer that cites them.

import { h } from "../dom.js";
import { counted, nameOf, placeOf } from "../words.js";
import { badge, opener } from "./passage.js";

const BLOCK_BREAK = /\n\s*\n|\n(?=\||[*-] )/; // a paragraph, a table's row or a list's item; other lines flow on

export function sources(run) {
  if (!run.sources)
    return run.live ? [h("div.skeleton"), h("div.skeleton")] : h("p.empty", "The search ended without a result.");
  return run.sources.length ? h("ol.sources", run.sources.map(card)) : h("p.empty", whyNone(run));
}

export function whyNone({ result }) {
  if (result?.degraded.length) return "No evidence was kept, but the search did not run in full.";
  return "Nothing in this collection seems to answer that. Try other words, or more effort.";
}

function card(source, index) {
  return h(
    "li.source.card",
    h(
      "header",
      badge(index + 1),
      h(
        "div",
        h("h3", opener("button.plain", source, { dir: "auto" }, nameOf(source))),
        h("span.muted.clipped", placeOf(source)),
      ),
      h("span.score", { title: "Score, comparable within this result" }, source.score.toFixed(2)),
    ),
    h(
      "blockquote",
      { dir: "auto" },
      source.text.split(BLOCK_BREAK).map((block) => h("div", block)),
    ),
    h("p.why", source.justification),
    source.duplicates?.length > 0 && duplicates(source),
  );
}

function duplicates({ collection, chunk_id, duplicates: ids }) {
  const entry = (doc_id) =>
    h("li", opener("button.plain", { collection, doc_id }, { "data-key": `${chunk_id} in ${doc_id}` }, doc_id));
  return h(
    "details.duplicates",
    { "data-key": `${chunk_id} duplicates` },
    h("summary", { "data-key": `${chunk_id} summary` }, `Also in ${counted(ids.length, "other document")}`),
    h("ul", ids.map(entry)),
  );
}

export function answer(run) {
  const pieces = (run.answer ?? "").split(/\[(\d+)\]/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const source = run.sources?.[piece - 1];
    return source ? opener("button.plain.citation", source, { "data-key": index }, badge(piece)) : `[${piece}]`;
  });
  return run.answer && h("p.answer.card", { dir: "auto" }, pieces);
}
