// The collections, the name of a new one, and the chosen one's documents.

import * as api from "./api.js";
import { byId, fill, h, problem } from "./dom.js";
import { openDocument } from "./viewer.js";
import { number } from "./words.js";

const REMEMBERED = "hopscout.collection";
const select = byId("collection");
let sizes = new Map();
let onChoice;
let latestListing;

export function setUpLibrary(onChange) {
  onChoice = onChange;
  select.addEventListener("change", choose);
  byId("collection-new").addEventListener("click", () => {
    showNaming(true);
    byId("collection-name").select();
  });
  byId("naming-cancel").addEventListener("click", () => {
    showNaming(false);
    byId("collection-new").focus();
  });
  byId("collection-name").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !chosenCollection()) return;
    event.preventDefault();
    byId("pick-files").focus();
  });
  const beside = matchMedia("(min-width: 60rem)"); // above the question, a long list would push it off the screen
  beside.onchange = () => (byId("shelf").open = beside.matches);
  beside.onchange();
}

/** Where files go. Null, with the reason shown, if a new collection's name will not do. */
export function chosenCollection() {
  if (byId("naming").hidden) return select.value;
  return byId("collection-name").reportValidity() ? byId("collection-name").value : null;
}

/** Returns whether there are any. */
export async function loadCollections(preferred = sessionStorage.getItem(REMEMBERED)) {
  const collections = await api.collections();
  sizes = new Map(collections.map(({ name, documents }) => [name, documents]));
  fill(
    select,
    collections.map(({ name }) => h("option", { value: name, selected: name === preferred }, name)),
  );
  showNaming(!sizes.size);
  if (sizes.size) choose();
  return sizes.size > 0;
}

function showNaming(naming) {
  byId("naming").hidden = !naming;
  byId("naming-cancel").hidden = !sizes.size;
  byId("choosing").hidden = byId("shelf").hidden = naming;
}

function choose() {
  sessionStorage.setItem(REMEMBERED, select.value);
  fill(byId("shelf").firstElementChild, "Documents", h("span.count", number(sizes.get(select.value))));
  fill(byId("documents"), h("p.working", "Loading…"));
  listDocuments(select.value, []);
  onChoice(select.value);
}

async function listDocuments(collection, earlier, cursor) {
  const listing = (latestListing = api.documents(collection, cursor));
  let content;
  try {
    const page = await listing;
    const all = [...earlier, ...page.documents];
    const onclick = () => listDocuments(collection, all, page.next_cursor);
    content = [
      all.length
        ? h(
            "ul",
            all.map((each) => entry(collection, each)),
          )
        : h("p.muted", "None that you can read."),
      page.next_cursor && h("button.link", { type: "button", "data-key": "more", onclick }, "Show more"),
    ];
  } catch (error) {
    content = problem(error, () => listDocuments(collection, earlier, cursor));
  }
  if (listing === latestListing) fill(byId("documents"), content);
}

function entry(collection, { id, title }) {
  const onclick = () => openDocument({ collection, doc_id: id, title });
  return h("li", h("button.plain.clipped", { type: "button", title: id, onclick }, id.includes(title) ? id : title));
}
