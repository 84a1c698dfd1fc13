// The address alone decides the answer. The history's state keeps the open sections and the place.
"use strict";

const form = byId("move");
const ends = [form.elements.from, form.elements.to];
const beside = form.elements.beside;
const usual = ends.map((end) => end.value);
const folds = () => [...document.querySelectorAll("details")];
let shownQuery = null;

function answer() {
  const given = new URLSearchParams(location.search);
  const names = ends.map((end, at) => given.get(end.name)?.trim() || usual[at]);
  const remarks = ends.map((end, at) => chooseStack(end, names[at])).filter(Boolean);
  const strangers = names.filter((_, at) => !ends[at].value).map((name) => `“${name}”`);
  const [from, to] = ends.map((end) => stackAt(end.value));
  const pair = STACKS[to]?.pair ?? [];
  beside.checked = given.has(beside.name);
  beside.parentElement.hidden = !pair.length;
  say("problem", strangers.length && `The record has no stack ${strangers.join(" or ")}. Choose one above, or measure yours with tfrepro gate --measure.`);
  byId("answer").hidden = strangers.length > 0;
  if (!strangers.length) show(from, beside.checked && pair.length ? pair : [to], remarks);
  if (ends.some((end) => !given.get(end.name))) {
    ends.forEach((end, at) => given.set(end.name, names[at]));
    history.replaceState(history.state, "", `?${given}${location.hash}`);
  }
  shownQuery = location.search;
}

function arrive() {
  const left = history.state;
  if (location.search !== shownQuery) answer();
  const target = byId(location.hash.slice(1));
  if (left) {
    for (const fold of folds()) fold.open = left.open.includes(fold.id);
    scrollTo(0, left.place);
  } else if (target) {
    target.open = true;
    target.scrollIntoView();
  }
}

function remember() {
  const open = folds().filter((fold) => fold.open).map((fold) => fold.id);
  if (location.search === shownQuery) history.replaceState({ open, place: scrollY }, "");
}

function choose() {
  if (ends.some((end) => !end.value)) return;
  remember();
  history.pushState(history.state, "", `?${new URLSearchParams(new FormData(form))}`);
  arrive();
}

history.scrollRestoration = "manual";
arrive();
addEventListener("popstate", arrive);
addEventListener("pageshow", (event) => event.persisted && arrive());
for (const type of ["click", "toggle", "scrollend"]) addEventListener(type, remember, { capture: true });
form.addEventListener("change", choose);
byId("swap").addEventListener("click", () => {
  [ends[0].value, ends[1].value] = [ends[1].value, ends[0].value];
  choose();
});
// A link to the section that the address already names starts no navigation.
for (const link of document.querySelectorAll("#answer a[href^='#']")) {
  link.addEventListener("click", () => link.hash === location.hash && (byId(link.hash.slice(1)).open = true));
}
