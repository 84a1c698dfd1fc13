// Filters the grid, and keeps the filters in the address.
"use strict";

const LONGEST_IN_THE_ADDRESS = 200;
const form = byId("filters");
const grid = byId("grid");
const fields = ["q", "release", "kind", "area"].map((name) => form.elements[name]);
const selects = fields.slice(1);
const rows = [...grid.children].map((element) => ({
  element,
  slug: element.dataset.slug,
  title: element.querySelector("a").textContent.toLowerCase(),
  kinds: element.dataset.kinds.split(" "),
  tags: element.querySelectorAll("[data-kind]"),
  ...SEARCH.issues[element.dataset.slug],
}));

// A paste may name the reader's files, and an address is sent to the server and to friends.
const mayBeShared = (typed) => typed.length <= LONGEST_IN_THE_ADDRESS && !/[/\\]/.test(typed) && !found([SEARCH.frame], typed);

// Gives the address's query.
function filter(remark) {
  const [typed, release, kind, area] = fields.map((field) => field.value);
  const q = cleaned(typed);
  const at = stackAt(release);
  const { ranks, isGuess } = search(q, rows);
  for (const row of rows) {
    const kinds = release ? [SEARCH.kinds[row.on[at]]].filter(Boolean) : row.kinds;
    const passes = kinds.some((each) => !kind || each === kind) && (!area || row.element.dataset.area === area);
    row.element.hidden = !(ranks.has(row) && passes);
    for (const tag of row.tags) tag.hidden = !kinds.includes(tag.dataset.kind);
  }
  const last = [4, 0, 0, 0];
  const ordered = [...rows].sort((a, b) => compare(ranks.get(a) ?? last, ranks.get(b) ?? last)).map((row) => row.element);
  if (ordered.some((element, place) => element !== grid.children[place])) grid.append(...ordered);

  const shown = rows.filter((row) => !row.element.hidden).length;
  const total = counted(rows.length, "issue");
  byId("count").textContent = shown < rows.length ? `${shown} of ${total}` : total;
  byId("nothing").hidden = ranks.size > 0;
  explainFilters(shown ? 0 : ranks.size, q);
  say("about", remark && `${remark} `, isGuess && shown && "No issue has all of these words. These have some of them. ", ...aboutRelease(at));
  offerName(q);
  for (const tick of document.querySelectorAll(".ticks a")) tick.classList.toggle("chosen", tick.pathname.endsWith(`/${STACKS[at]?.id}.html`));

  const values = { q: mayBeShared(typed) ? q : "", release, kind, area };
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  for (const link of document.querySelectorAll("#axes a")) link.search = query;
  return query;
}

function explainFilters(hidden, q) {
  const active = selects.filter((each) => each.value).map((each) => `${each.name} “${each.selectedOptions[0].text}”`);
  const what = q ? `The search finds ${counted(hidden, "issue")}, but none` : "No issue";
  byId("filtered").firstChild.textContent = `${what} has ${new Intl.ListFormat("en").format(active)}.`;
  byId("filtered").hidden = !hidden;
}

function aboutRelease(at) {
  if (at < 0) return [];
  const page = `stacks/${STACKS[at].id}.html`;
  const unknown = rows.filter((row) => row.on[at] === "?").length;
  const doubt = unknown ? [" ", make("a", { href: `${page}#unknown` }, `Not known there, and so not listed: ${counted(unknown, "issue")}`), "."] : [];
  return ["Seen on ", make("a", { href: page }, STACKS[at].name), ", as locked.", ...doubt];
}

function offerName(q) {
  const offer = byId("as-a-name");
  if (!offer) return;
  offer.hidden = !(lastWord(q.toLowerCase()) && /[._]|[a-z][A-Z]|^[A-Z][a-z]+$/.test(q));
  if (offer.hidden) return;
  offer.querySelector("a").search = new URLSearchParams({ q });
  offer.querySelector("code").textContent = q;
}

// The history's state stays in the browser, and gives a paste back after a look at an issue.
function keep() {
  const query = filter();
  history.replaceState({ q: fields[0].value }, "", query ? `?${query}` : location.pathname);
}

const given = new URLSearchParams(location.search);
for (const field of fields) {
  field.value = history.state?.[field.name] ?? given.get(field.name) ?? "";
  if (field.selectedIndex === -1) field.value = "";
}
const named = given.get("release") ?? "";
filter(chooseStack(form.elements.release, named) || (named && !form.elements.release.value && `The record has no release “${named}”, so all are shown.`));

form.addEventListener("input", keep);
form.addEventListener("change", (event) => event.target.matches("select") && keep());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  document.querySelector("#grid > li:not([hidden]) a")?.focus();
});
byId("filtered").querySelector("button").addEventListener("click", () => {
  for (const select of selects) select.value = "";
  keep();
  fields[0].focus();
});
