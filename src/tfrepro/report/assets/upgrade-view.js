// Shows a move. UPGRADE and REMOVED hold every answer that the gate's judge can give, so no rule is
// written here. Their prose is already escaped HTML.
"use strict";

const SIDES = ["Keras 3", "tf-keras"];
const sections = [...document.querySelectorAll(".change")];
const gravity = (answer) => (answer.section ? sections.indexOf(byId(answer.section)) : sections.length);
const tag = (name, text) => make("span", { className: `tag ${name}` }, text);
const stackLink = (at) => make("a", { href: `stacks/${STACKS[at].id}.html` }, STACKS[at].name);

function finding(issue, from, targets) {
  const answers = targets.map((to) => issue.answers[from === to ? issue.unmoved[issue.on[to]] : issue.moved[issue.on[from]][issue.on[to]]]);
  return { issue, answers, ...answers.toSorted((a, b) => gravity(a) - gravity(b))[0] };
}

function card({ issue, answers, section, kind, lines }) {
  const link = make("a", { href: `issues/${issue.slug}.html`, innerHTML: issue.title });
  const item = make("li", { className: kind === "wrong-result" ? "quiet" : "" }, link);
  item.dataset.slug = issue.slug;
  if (kind && answers.length === 1) item.append(" ", tag(kind, UPGRADE.kinds[kind]));
  if (issue.pinned) item.append(" ", tag("pinned", `measured with ${issue.pinned}`));
  if (answers.length > 1) item.append(make("div", { className: "sides" }, ...answers.map(side)));
  const fix = ["fixed", "unknown", "inexpressible"].includes(section) ? [] : [["Fix", issue.fix]];
  for (const [label, html] of [...lines, ...fix]) item.append(make("p", {}, label && make("b", {}, `${label}: `), make("span", { innerHTML: html })));
  item.append(make("p", { className: "range" }, issue.range));
  return item;
}

function side({ section, label, kind }, at) {
  const shows = kind && ["silent", "errors", "persists"].includes(section);
  return make("p", {}, make("b", {}, `${SIDES[at]}: `), `${label} `, shows && tag(kind, UPGRADE.kinds[kind]));
}

// By heading and module. Each name has, for each target, whether it is gone there.
function removedNames(from, targets) {
  const gone = REMOVED.moves.map((pairs) => targets.map((to) => to !== from && pairs.some(([old, now]) => isIn(old, from) && isIn(now, to))));
  const name = (module, [word, moves, replacements]) => {
    const target = targets[gone[moves].indexOf(true)];
    const instead = replacements.find(([set, , sources]) => isIn(set, target) && (!sources || isIn(sources, from)))?.[1] || undefined;
    return { module, word, gone: gone[moves], instead };
  };
  const within = (modules) => Object.entries(modules).flatMap(([module, all]) => all.filter(([, moves]) => gone[moves].includes(true)).map((each) => name(module, each)));
  return Object.entries(REMOVED.groups).map(([heading, modules]) => [heading, within(modules)]).filter(([, names]) => names.length);
}

function removedGroup([heading, names]) {
  const entry = ({ module, word, gone, instead }) =>
    make(
      "span",
      {},
      nameLink(`${module}.${word}`, word),
      instead && make("span", { className: "muted" }, " → ", nameCode(instead)),
      gone.includes(false) && tag("", `with ${SIDES[gone.indexOf(true)]} only`),
    );
  const modules = [...Map.groupBy(names, (name) => name.module)];
  const list = modules.flatMap(([module, own]) => [make("dt", {}, nameCode(module)), make("dd", {}, ...own.map(entry))]);
  const summary = make("summary", {}, nameCode(heading), " ", make("span", { className: "total" }, counted(names.length, "name")));
  return make("details", { id: `removed-${heading}` }, summary, make("dl", { className: "inside" }, ...list));
}

function verdict(count, gaps) {
  const breaks = count.silent + count.errors;
  const doubt = (count.unknown ? ` The answer is unknown for ${counted(count.unknown, "known issue")}.` : "") + gaps.map((gap) => ` No stand-in has ${gap}.`).join("");
  const names = count.removed ? ` It removes ${counted(count.removed, "name")}.` : "";
  if (breaks) return `This move brings or changes ${counted(breaks, "known issue")}, ${count.silent || "none"} of them silent.${names}${doubt}`;
  return doubt ? `This is no pass.${names}${doubt}` : `No known issue starts or changes in this move.${names}`;
}

// `targets` is one stack, or the same TensorFlow with Keras 3 and with tf-keras.
function show(from, targets, remarks) {
  const findings = UPGRADE.issues.map((issue) => finding(issue, from, targets)).sort((a, b) => b.leads - a.leads);
  const removed = removedNames(from, targets);
  const names = removed.flatMap(([, own]) => own);
  const counts = targets.map(() => ({}));
  for (const [at, section] of sections.entries()) {
    const isNames = section.id === "removed";
    const own = isNames ? names : findings.filter((each) => each.section === section.id);
    for (const [to, count] of counts.entries()) {
      count[section.id] = (isNames ? names.filter((name) => name.gone[to]) : findings.filter((each) => each.answers[to].section === section.id)).length;
    }
    const [total, row] = [document.querySelector(".totals").children[at], byId("sides").tBodies[0].rows[at]];
    section.hidden = total.hidden = !own.length;
    section.querySelector(".total").textContent = total.lastChild.textContent = own.length.toLocaleString("en");
    section.querySelector(".listed").replaceChildren(...(isNames ? removed.map(removedGroup) : own.map(card)));
    row.hidden = !counts.some((count) => count[section.id]);
    for (const [to, count] of counts.entries()) row.cells[to + 1].textContent = count[section.id].toLocaleString("en");
  }
  const isPair = targets.length > 1;
  document.querySelector(".totals").hidden = isPair;
  byId("sides").hidden = !isPair;

  const ends = (to) => (from === to ? [] : [STACKS[from], STACKS[to]]);
  const gaps = (to) => [...new Set(ends(to).flatMap((end) => end.gaps))];
  say("ends", stackLink(from), ...targets.flatMap((to, at) => [at ? " or " : " → ", stackLink(to)]));
  say("verdict", ...targets.map((to, at) => make("p", {}, isPair && make("b", {}, `With ${SIDES[at]}: `), verdict(counts[at], gaps(to)))));
  const stoodIn = [...new Set(targets.flatMap(ends))].filter((end) => end.standIns.length);
  say("stand-ins", [...remarks, ...stoodIn.map((end) => `Nothing has run on ${end.id}: ${end.standIns.join(" and ")} stood in.`)].join(" "));
  byId("command").querySelector("code").textContent = targets.map((to) => `tfrepro gate . --from ${STACKS[from].short} --to ${STACKS[to].short}`).join("\n");
  document.title = `What breaks from ${STACKS[from].short} to ${STACKS[targets[0]].short} | tfrepro`;
}
