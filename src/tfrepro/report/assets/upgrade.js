// Shows what a move does to each issue. UPGRADE, from upgrade-data.js, holds every answer that
// rules/changes.py can give, so no rule is written here. Its prose is already escaped HTML.
"use strict";

const form = document.getElementById("move");
const sides = [form.elements.from, form.elements.to];
const byId = (id) => document.getElementById(id);
const position = (name) => UPGRADE.stacks.findIndex((stack) => [stack.id, stack.short].includes(name));

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function finding(issue, from, to) {
  const [before, after] = [issue.on[from], issue.on[to]];
  const change = from === to ? issue.unmoved[after] : issue.moved[before][after];
  const [was, now] = [before, after].map((side) => issue.symptoms.find((each) => each.name === issue.shows[side]));
  const symptom = now ?? was;
  return { issue, change, was, symptom, silent: symptom?.kind === "wrong-result" };
}

function card({ issue, change, was, symptom, silent }) {
  const link = make("a", { href: `issues/${issue.slug}.html`, innerHTML: issue.title });
  const item = make("li", { className: silent ? "quiet" : "" }, link);
  item.dataset.slug = issue.slug;
  const tag = (name, text) => item.append(" ", make("span", { className: `tag ${name}` }, text));
  const line = (label, html) => item.append(make("p", {}, label && make("b", {}, label), make("span", { innerHTML: html })));
  if (symptom) tag(symptom.kind, symptom.label);
  if (issue.pinned) tag("pinned", `measured with ${issue.pinned}`);
  if (change === "changes" && was) line("Before: ", was.text);
  if (symptom) line(change === "changes" ? "After: " : "", symptom.text);
  if (change === "changes" && was?.kind === "wrong-result" && !silent) line("", "It was silent before, so the fix changes training or results.");
  if (change === "inexpressible") line("Why: ", issue.scope);
  else if (change !== "fixed" && change !== "unknown") line("Fix: ", issue.fix);
  item.append(make("p", { className: "range" }, issue.range));
  return item;
}

function show() {
  const [from, to] = sides.map((side) => position(side.value));
  const findings = UPGRADE.issues.map((issue) => finding(issue, from, to)).sort((a, b) => b.silent - a.silent);
  for (const section of document.querySelectorAll(".change")) {
    const own = findings.filter((each) => each.change === section.id);
    const total = document.querySelector(`.totals .${section.id}`);
    section.hidden = total.hidden = !own.length;
    section.querySelector(".total").textContent = total.lastChild.textContent = own.length;
    section.querySelector(".findings").replaceChildren(...own.map(card));
  }
  const [source, target] = [UPGRADE.stacks[from], UPGRADE.stacks[to]];
  Object.assign(byId("from"), { href: `stacks/${source.id}.html`, textContent: source.name });
  Object.assign(byId("to"), { href: `stacks/${target.id}.html`, textContent: target.name });
  byId("command").textContent = `tfrepro gate . --from ${source.short} --to ${target.short}`;
  const ends = from === to ? [] : [source, target];
  const gaps = [...new Set(ends.flatMap((end) => end.gaps))];
  byId("verdict").textContent = verdict(findings, gaps);
  const notes = ends.filter((end) => end.standIns.length).map((end) => `Nothing has run on ${end.id}: ${end.standIns.join(" and ")} stood in.`);
  Object.assign(byId("stand-ins"), { textContent: notes.join(" "), hidden: !notes.length });
  document.title = `What breaks from ${source.short} to ${target.short} | tfrepro`;
  byId("answer").hidden = false;
  byId("problem").hidden = true;
}

function verdict(findings, gaps) {
  const breaks = findings.filter((each) => UPGRADE.breaks.includes(each.change));
  const silent = breaks.filter((each) => each.silent).length;
  const unknown = findings.filter((each) => each.change === "unknown").length;
  const count = (n) => (n === 1 ? "1 known issue" : `${n} known issues`);
  const doubt = (unknown ? ` The answer is unknown for ${count(unknown)}.` : "") + gaps.map((gap) => ` No stand-in has ${gap}.`).join("");
  if (breaks.length) return `This move brings or changes ${count(breaks.length)}, ${silent || "none"} of them silent.${doubt}`;
  return doubt ? `This is no pass.${doubt}` : "No known issue starts or changes in this move.";
}

function choose() {
  if (sides.some((side) => !side.value)) return;
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
  show();
}

// A stack that is not in the record is never replaced by a neighbour.
const given = new URLSearchParams(location.search);
const strangers = [];
for (const side of sides) {
  const name = given.get(side.name);
  if (!name) continue;
  side.value = UPGRADE.stacks[position(name)]?.short ?? "";
  if (!side.value) strangers.push(`“${name}”`);
}
if (strangers.length) {
  byId("problem").textContent = `The record has no stack ${strangers.join(" or ")}. Choose one above, or measure yours with tfrepro gate --measure.`;
  byId("problem").hidden = false;
} else {
  show();
  byId(location.hash.slice(1))?.scrollIntoView();
}

form.addEventListener("change", choose);
byId("swap").addEventListener("click", () => {
  [sides[0].value, sides[1].value] = [sides[1].value, sides[0].value];
  choose();
});
for (const link of document.querySelectorAll(".totals a")) {
  link.addEventListener("click", () => (byId(link.hash.slice(1)).open = true));
}
