// Filters the grid, and keeps the filters in the address. SEARCH comes from search-data.js.
"use strict";

// A pasted traceback names the reader's files, so it stays out of the address.
const LONGEST_IN_THE_ADDRESS = 200;
const form = document.getElementById("filters");
const grid = document.getElementById("grid");
const fields = ["q", "kind", "area"].map((name) => form.elements[name]);
const slugs = Object.keys(SEARCH.issues);
const rows = [...grid.children].map((element) => ({
  element,
  kinds: element.dataset.kinds.split(" "),
  reach: slugs.indexOf(element.dataset.slug),
  ...SEARCH.issues[element.dataset.slug],
}));
const folded = (text) => text.replace(/\s+/g, " ").trim();
const compare = (a, b) => a.reduce((order, value, at) => order || value - b[at], 0);

// Patterns are written for Python. One that JavaScript cannot read leaves the search by words.
function found([source, flags], text) {
  try {
    return new RegExp(source, flags).test(text);
  } catch {
    return false;
  }
}

// Each exception in a paste, with the text that leads up to it. Any paste is also one without a type.
function failures(text) {
  const heads = [...text.matchAll(new RegExp(SEARCH.head, "g"))].slice(-50);
  const starts = [["", 0, 0], ...heads.map((head) => [head[1], head.index, head.index + head[0].length])];
  return starts.map(([type, position, start]) => {
    const rest = type ? text.slice(start, start + SEARCH.longest) : text.slice(-SEARCH.longest);
    const message = rest.split(/During handling of the above|The above exception was the direct/)[0];
    const frames = text.slice(0, position).split("Traceback (most recent call last)").pop() + message;
    const letters = message.toLowerCase().replace(/[^a-z0-9]/g, "");
    return { type, message, letters, frames: found([SEARCH.frame], frames) ? frames : "", end: start + message.length };
  });
}

// As Symptom.fit, with the order of `tfrepro explain`: lower is better. The tests hold them equal.
function rank(symptom, failure) {
  const present = symptom.wordings.filter((pieces) => pieces.every((piece) => failure.letters.includes(piece)));
  if (!present.length || !found(symptom.pattern, failure.message)) return [];
  const placed = found(symptom.within, failure.frames || failure.message);
  if (!placed && failure.frames) return [];
  const typed = !symptom.types.length || symptom.types.includes(failure.type);
  return [[typed ? +!placed : 2, -failure.end, -Math.max(...present.map((pieces) => pieces.join("").length))]];
}

function filter() {
  const [typed, kind, area] = fields.map((field) => field.value);
  const plain = typed.replace(new RegExp(SEARCH.colour, "g"), "");
  const q = folded(Object.entries(SEARCH.replacements).reduce((text, pair) => text.replaceAll(...pair), plain));
  const words = q.toLowerCase().replaceAll("`", " ").split(" ");
  const pasted = q ? failures(q) : [];
  // Text with no type is looked at only if no exception's name is in the paste.
  const errors = pasted.length > 1 ? pasted.slice(1) : pasted;
  for (const row of rows) {
    const ranks = row.symptoms.flatMap((symptom) => (symptom.types.length ? errors : pasted.slice(0, 1)).flatMap((each) => rank(symptom, each)));
    row.rank = ranks.length ? [...ranks.sort(compare)[0], row.reach] : [3, 0, 0, 0];
    row.element.hidden = !(
      (!kind || row.kinds.includes(kind)) &&
      (!area || row.element.dataset.area === area) &&
      (ranks.length || words.every((word) => row.words.includes(word)))
    );
  }
  const ordered = [...rows].sort((a, b) => compare(a.rank, b.rank)).map((row) => row.element);
  if (ordered.some((element, at) => element !== grid.children[at])) grid.append(...ordered);
  const shown = rows.filter((row) => !row.element.hidden).length;
  const total = `${rows.length} issue${rows.length === 1 ? "" : "s"}`;
  document.getElementById("count").textContent = shown < rows.length ? `${shown} of ${total}` : total;
  document.getElementById("nothing").hidden = shown > 0;

  const shared = q.length > LONGEST_IN_THE_ADDRESS || found([SEARCH.frame], q) ? "" : q;
  const query = new URLSearchParams(Object.entries({ q: shared, kind, area }).filter(([, value]) => value)).toString();
  for (const link of document.querySelectorAll("#axes a")) link.search = query;
  return query;
}

const given = new URLSearchParams(location.search);
for (const field of fields) {
  field.value = given.get(field.name) ?? "";
  if (field.selectedIndex === -1) field.value = "";
}
filter();

form.addEventListener("input", () => {
  const query = filter();
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  document.querySelector("#grid > li:not([hidden]) a")?.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, select")) {
    event.preventDefault();
    fields[0].select();
  }
});
