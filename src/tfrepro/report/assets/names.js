// Finds a name in NAMES, from names-data.js, and shows it. report/names.py describes that data.
"use strict";

const MOST_HITS = 40;
const input = byId("lookup").elements.q;
const value = (at) => NAMES.values[at];
const joined = (owner, word) => (owner ? `${owner}.${word}` : word);
const inModule = new Map(NAMES.modules.map(([module, text]) => [module, [...text.matchAll(/(\S+) (\d+)/g)].map(([, word, entry]) => [word, +entry])]));
// The most usual come first.
const entries = new Map([...inModule].flatMap(([module, own]) => own.map(([word, entry]) => [joined(module, word), entry])));
const members = (entry) => value(value(entry)[4]).flatMap(([own, words]) => value(words).split(" ").map((word) => [word, own]));
const inside = (name, entry) => new Map([...members(entry), ...(inModule.get(name) ?? [])]);

// `tf.keras.layers.Dense(10)` is `tensorflow.keras.layers.Dense`, and so is its import.
function spelled(typed) {
  const name = typed.trim().replace(/^from (\S+) import (\w+).*/, "$1.$2").replace(/^import (\S+).*/, "$1").replace(/\([^()]*\)|\(.*|[`'"]/g, "");
  return name.replace(/\.$/, "").replace(/^\w+/, (first) => (Object.hasOwn(NAMES.short, first) ? NAMES.short[first] : first));
}

function exactly(name) {
  const dot = name.lastIndexOf(".");
  const owner = entries.get(name.slice(0, Math.max(dot, 0)));
  return entries.get(name) ?? (owner === undefined ? undefined : new Map(members(owner)).get(name.slice(dot + 1)));
}

// The names and members that end in the last word, those that share the most other words first.
function alike(name) {
  const words = name.toLowerCase().split(".");
  const last = words.pop();
  const hits = new Map();
  const lists = new Map();
  const isLast = (word) => word.toLowerCase() === last;
  const memberOf = (entry) => {
    const list = value(entry)[4];
    if (!lists.has(list)) lists.set(list, members(entry).filter(([word]) => isLast(word)));
    return lists.get(list);
  };
  for (const [each, entry] of entries) if (isLast(each.slice(each.lastIndexOf(".") + 1))) hits.set(each, entry);
  for (const [each, entry] of entries) for (const [word, own] of memberOf(entry)) hits.set(`${each}.${word}`, hits.get(`${each}.${word}`) ?? own);
  if (!hits.size) for (const [each, entry] of entries) if (each.slice(each.lastIndexOf(".") + 1).toLowerCase().includes(last)) hits.set(each, entry);
  const shared = (each) => words.filter((word) => each.toLowerCase().split(".").includes(word)).length;
  return [...hits].map((hit) => [shared(hit[0]), hit]).sort((a, b) => b[0] - a[0]).map(([, hit]) => hit);
}

function hit([name, entry]) {
  const [span, instead] = value(entry);
  const advice = instead && make("span", {}, ". Instead: ", nameCode(instead));
  return make("li", {}, nameLink(name), make("p", {}, `Exists: ${value(span)[1]}`, advice));
}

const term = (label, ...parts) => [make("dt", {}, label), make("dd", {}, ...parts)];

function fill(selector, terms) {
  const list = byId("name").querySelector(selector);
  list.replaceChildren(...terms.flat());
  if (list.parentElement.matches("section")) list.parentElement.hidden = !terms.length;
}

function drawBar(row, set, counted) {
  const labels = row.dataset.labels.split(" ");
  const runs = [];
  for (const [column, id] of row.dataset.stacks.split(" ").entries()) {
    const at = NAMES.stacks.indexOf(id);
    const look = !isIn(counted, at) ? "not-applicable · no answer" : isIn(set, at) ? "unaffected ✓ exists" : "affected ✕ missing";
    if (runs.at(-1)?.look !== look) runs.push({ look, labels: [] });
    runs.at(-1).labels.push(labels[column]);
  }
  const draw = ({ look, labels }) => {
    const [className, sign, ...meaning] = look.split(" ");
    const label = [...new Set([labels[0], labels.at(-1)])].join("–");
    const properties = { className, role: "img", title: `${label}: ${meaning.join(" ")}`, style: `--n:${labels.length}` };
    return make("span", properties, make("b", {}, sign), sign !== "·" && make("i", {}, label));
  };
  row.querySelector(".bar").replaceChildren(...runs.map(draw));
  row.hidden = runs.every((run) => run.look.includes("·"));
}

function parameter(at) {
  const [word, accepted, ignored, defaults] = value(at);
  const lines = [accepted && `Accepted on ${accepted}`, ignored && `Ignored on ${ignored}`];
  lines.push(...defaults.map(([text, range]) => `${text === "required" ? "Required" : `Default ${text}`} on ${range}`));
  return term(make("code", {}, word), ...lines.filter(Boolean).map((line) => make("div", {}, line)));
}

function describe(name, entry) {
  const [span, instead, raises, parameters] = value(entry);
  const [set, exists, missing] = value(span);
  const root = name.split(".")[0];
  byId("name").querySelector("h2").replaceChildren(nameCode(name));
  fill(".card", [
    term("Exists", make("b", {}, exists)),
    term("Missing", missing || "from no recorded release"),
    ...raises.map(([error, range]) => term("Raises", `${range}: ${error}`)),
    ...(instead ? [term("Instead", entries.has(instead) ? nameLink(instead) : nameCode(instead))] : []),
  ]);
  // Users choose NumPy apart from TensorFlow, so its releases say nothing of a NumPy name.
  document.querySelector(".timeline").hidden = root === "numpy";
  for (const row of document.querySelectorAll(".timeline .row")) drawBar(row, set, NAMES.counted[root]);
  byId("issues").search = new URLSearchParams({ q: shortName(name) });
  fill("#parameters dl", parameters.map(parameter));
  const byRange = [...Map.groupBy(inside(name, entry), ([, own]) => value(value(own)[0])[1])].sort((a, b) => b[1].length - a[1].length);
  fill("#inside dl", byRange.map(([range, own]) => term(range, ...own.map(([word]) => nameLink(`${name}.${word}`, word)))));
}

// Gives the name alone, for the address: the arguments of a pasted call may name files.
function lookUp() {
  const name = spelled(input.value);
  const isName = /^\w+(\.\w+)*$/.test(name);
  const entry = isName ? exactly(name) : undefined;
  const hits = isName && entry === undefined ? alike(name) : [];
  const isFull = inModule.get("").some(([root]) => name.startsWith(`${root}.`));
  const more = hits.length > MOST_HITS ? ` The first ${MOST_HITS} are shown: type more of the name.` : "";
  const lacks = isFull || !hits.length ? `The census has no name ${shortName(name)}. ` : "";
  if (!name || entry !== undefined) say("count");
  else if (!isName) say("count", "Type one name, such as tf.keras.layers.Dense. For an error message, use the search under Issues.");
  else say("count", lacks, hits.length && `Names like it: ${hits.length.toLocaleString("en")}.${more}`);
  byId("hits").replaceChildren(...hits.slice(0, MOST_HITS).map(hit));
  byId("examples").hidden = Boolean(name);
  byId("name").hidden = entry === undefined;
  if (entry !== undefined) describe(name, entry);
  document.title = `Which releases have ${isName ? shortName(name) : "this name"}? | tfrepro`;
  return isName && shortName(name);
}

input.value = new URLSearchParams(location.search).get("q") ?? "";
lookUp();
input.addEventListener("input", () => {
  const q = lookUp();
  history.replaceState(null, "", q ? `?${new URLSearchParams({ q })}` : location.pathname);
});
byId("lookup").addEventListener("submit", (event) => {
  event.preventDefault();
  document.querySelector("#hits a")?.focus();
});
