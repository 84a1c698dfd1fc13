// What every page shares.
"use strict";

const byId = (id) => document.getElementById(id);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const compare = (a, b) => a.reduce((order, value, at) => order || value - b[at], 0);
// A set of stacks is a hexadecimal number, with a bit for each stack.
const isIn = (set, at) => at >= 0 && (parseInt(set.at(-1 - (at >> 2)) ?? "0", 16) & (1 << (at & 3))) > 0;
const shortName = (name) => name.replace(/^tensorflow\b/, "tf").replace(/^numpy\b/, "np");
// A long name breaks at its dots.
const nameCode = (name) => make("code", {}, ...shortName(name).split(/(?=\.)/).flatMap((part) => [make("wbr"), part]));
const nameLink = (name, word) => make("a", { href: `names.html?q=${encodeURIComponent(shortName(name))}` }, word ? make("code", {}, word) : nameCode(name));

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

// Shows the text, or hides the element if there is none.
function say(id, ...parts) {
  byId(id).replaceChildren(...parts.filter(Boolean));
  byId(id).hidden = !parts.some(Boolean);
}

// STACKS comes from stacks-data.js.
const stackAt = (name) => STACKS.findIndex((stack) => stack.spellings.includes(name));

// Sets a select to a stack's name from the address. Gives what the reader must know of the choice.
function chooseStack(select, name) {
  select.value = name;
  if (select.selectedIndex >= 0) return "";
  const own = STACKS[stackAt(name)];
  const nearest = STACKS[stackAt(name.match(/^(\d+\.\d+)\.\d+\w*$/)?.[1])];
  select.value = (own ?? nearest)?.short ?? "";
  return !own && nearest ? `TensorFlow ${name} has not been run, so this is the answer for ${nearest.id}.` : "";
}

// A page that is served without https has no clipboard, and so no buttons.
for (const button of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  const label = button.textContent;
  const scope = button.dataset.copy.startsWith("#") ? document : button.closest(".code");
  button.hidden = false;
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    const text = [...scope.querySelectorAll(button.dataset.copy)].map((each) => each.textContent).join("");
    button.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Not copied");
    setTimeout(() => (button.textContent = label), 2000);
  });
}

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("[type=search]");
  if (search && event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, select")) {
    event.preventDefault();
    search.select();
  }
});
