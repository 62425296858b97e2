// Opens a document, with a passage marked if one is given.

import * as api from "./api.js";
import { byId, fill, h, problem } from "./dom.js";
import { dotted, nameOf, placeOf } from "./words.js";

const REACH = 20_000; // characters drawn on each side at a time: a document may hold millions
const LOCATION_MARK = /\n*\f\[([^\n]*)\]\n/;
const dialog = byId("viewer");
const body = byId("viewer-body");
let control;

byId("viewer-close").addEventListener("click", () => dialog.close());
dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());

export async function openDocument(passage) {
  control?.abort();
  const { signal } = (control = new AbortController());
  byId("viewer-title").textContent = nameOf(passage);
  byId("viewer-place").textContent = dotted(passage.collection, placeOf(passage));
  fill(body, h("p.working", "Opening…"));
  dialog.showModal();
  try {
    show(await api.read(passage.collection, passage.doc_id, signal), passage);
  } catch (error) {
    if (!signal.aborted)
      fill(
        body,
        problem(error, () => openDocument(passage)),
      );
  }
}

function show({ text, metadata }, passage) {
  let start = advance(text, 0, passage.start ?? 0);
  let end = advance(text, start, (passage.end ?? 0) - (passage.start ?? 0));
  const changed = passage.text !== undefined && text.slice(start, end) !== passage.text;
  if (changed) start = end = 0;
  const from = boundary(text, start - REACH);
  const to = boundary(text, end + REACH);
  const mark = end > start && h("mark", text.slice(start, end));
  fill(
    body,
    changed && h("div.notice", "This document has changed since the search, so the passage is not marked."),
    facts(metadata),
    h(
      "div.text",
      { dir: "auto" },
      before(text, from),
      paged(text.slice(from, start)),
      mark,
      paged(text.slice(end, to)),
      after(text, to),
    ),
  );
  body.scrollTop = 0;
  if (mark) mark.scrollIntoView({ block: mark.offsetHeight < body.clientHeight ? "center" : "start" });
}

/** The API counts code points, and JavaScript counts UTF-16 units. */
function advance(text, index, codePoints) {
  for (; codePoints > 0 && index < text.length; codePoints--) index += text.codePointAt(index) > 0xffff ? 2 : 1;
  return index;
}

/** The nearest index within the text that splits no character. */
function boundary(text, index) {
  const within = Math.max(0, Math.min(index, text.length));
  return text.codePointAt(within - 1) > 0xffff ? within + 1 : within;
}

function before(text, to) {
  const from = boundary(text, to - REACH);
  return to > 0 && more("Show earlier text", () => [before(text, from), paged(text.slice(from, to))]);
}

function after(text, from) {
  const to = boundary(text, from + REACH);
  return from < text.length && more("Show later text", () => [paged(text.slice(from, to)), after(text, to)]);
}

function more(label, content) {
  function onclick({ currentTarget }) {
    currentTarget.replaceWith(h("span", content()));
    body.focus({ preventScroll: true });
  }
  return h("button", { type: "button", onclick }, label);
}

function paged(text) {
  return text.split(LOCATION_MARK).map((piece, index) => (index % 2 ? h("span.divider.label", piece) : piece));
}

function facts(metadata) {
  const spelled = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const entries = Object.entries(metadata).map(([name, value]) => h("div", h("dt", name), h("dd", spelled(value))));
  return entries.length > 0 && h("dl.facts", entries);
}
