"use strict";
// Users' text reaches the page only through text nodes.
const systems = JSON.parse(document.getElementById("data").textContent);
const [search, found, list, more] = ["search", "found", "list", "more"].map((id) => document.getElementById(id));

const PAGE = 50; // items drawn at a time
const SHORT = 120; // columns of an item that is shown open
const PARAGRAPH = 100; // columns
const BARS = 120;
const CONTEXT = 8; // columns on each side of a find
const SNIPPETS = 5; // finds shown before an item is opened in full

let system, waiting;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const grouped = (count) => count.toLocaleString("en");
const clock = (seconds) => Math.floor(seconds / 60) + ":" + String(Math.floor(seconds % 60)).padStart(2, "0");

// Each column's token on each side; -1 where a side has none.
function columns(item) {
  if (item.sides) return item.sides;
  const [said, heard] = [0, 1].map(() => new Int32Array(item.ops.length));
  for (let at = 0, reference = 0, wrong = 0; at < item.ops.length; at++) {
    const op = item.ops[at];
    said[at] = op === "I" ? -1 : item.reference[reference++];
    heard[at] = op === "D" ? -1 : op === "=" ? said[at] : item.wrong[wrong++];
  }
  return (item.sides = [said, heard]);
}

// Stacked bars: the share of each stretch's columns that each kind of error takes.
function plot(item) {
  const svg = (tag, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const name in attributes) made.setAttribute(name, attributes[name]);
    return made;
  };
  const bars = Math.min(BARS, item.ops.length);
  const paths = { S: "", D: "", I: "" };
  for (let bar = 0; bar < bars; bar++) {
    const [from, to] = [bar, bar + 1].map((edge) => Math.floor((edge * item.ops.length) / bars));
    const counts = { S: 0, D: 0, I: 0, "=": 0 };
    for (let at = from; at < to; at++) counts[item.ops[at]]++;
    let top = 1;
    for (const kind in paths) {
      const height = counts[kind] / (to - from);
      top -= height;
      if (height) paths[kind] += `M${bar} ${top}h.9v${height}h-.9z`;
    }
  }
  const label = "Errors from start to end";
  const made = svg("svg", { class: "plot", viewBox: `0 0 ${bars} 1`, preserveAspectRatio: "none", role: "img", "aria-label": label });
  for (const kind in paths) made.append(svg("path", { class: kind, d: paths[kind] }));
  return made;
}

function paragraph(item, from, to, lit) {
  const [said, heard] = columns(item);
  const made = element("p");
  made.dir = "auto";
  const shown = (id) => (system.vocabulary[id] === " " ? "␣" : system.vocabulary[id]);
  let plain = "";
  for (let at = from; at < to; at++) {
    const op = item.ops[at];
    if (op === "=" && !lit.has(at)) {
      plain += system.vocabulary[said[at]] + system.separator;
      continue;
    }
    const cell = element(lit.has(at) ? "mark" : "span", op === "=" ? "" : op);
    if (op === "=") cell.append(system.vocabulary[said[at]]);
    if (op === "S" || op === "D") cell.append(element("del", "", shown(said[at])));
    if (op === "S" || op === "I") cell.append(element("ins", "", shown(heard[at])));
    made.append(plain, cell);
    plain = system.separator;
  }
  made.append(plain);
  return made;
}

// The whole alignment, broken at each turn and every so often within one.
function paragraphs(item, lit) {
  const turns = new Map(item.turns.map((turn) => [turn[0], turn]));
  const starts = [{ from: 0, turn: turns.get(0) }];
  for (let at = 0, token = 0; at < item.ops.length; at++) {
    const turn = item.ops[at] !== "I" && token++ > 0 && turns.get(token - 1);
    if (turn || at - starts.at(-1).from >= (system.separator ? 1 : 6) * PARAGRAPH) starts.push({ from: at, turn });
  }
  return starts.map(({ from, turn }, index) => {
    const made = paragraph(item, from, starts[index + 1]?.from ?? item.ops.length, lit);
    const label = turn ? [system.vocabulary[turn[1]], turn[2] !== null && clock(turn[2])].filter(Boolean) : [];
    if (label.length) made.prepend(element("span", "turn", label.join(" ")));
    made.dataset.from = from;
    return made;
  });
}

function row({ item, finds }) {
  const [length, substitutions, deletions, insertions] = item.counts;
  const rate = (100 * (substitutions + deletions + insertions)) / Math.max(length, 1);
  const counts = `${grouped(length)} ${system.unit}, S ${grouped(substitutions)} D ${grouped(deletions)} I ${grouped(insertions)}`;
  const bars = plot(item);
  const summary = element("summary", "", element("span", "id", item.id), element("b", "figure", rate.toFixed(2) + "%"), element("span", "counts faint", counts), bars);
  const body = element("div", "alignment");
  const made = element("details", "item", summary, body);

  const lit = new Set(finds.flat());
  let whole;
  const showAll = () => whole ?? body.replaceChildren(...(whole = paragraphs(item, lit)));
  const showColumn = (column) => {
    showAll();
    made.open = true;
    const target = whole.findLast((each) => each.dataset.from <= column) ?? whole[0];
    whole.forEach((each) => each.classList.toggle("here", each === target));
    body.scrollTop = target.offsetTop;
  };
  bars.onclick = (event) => {
    event.preventDefault();
    const box = bars.getBoundingClientRect();
    showColumn(((event.clientX - box.left) / box.width) * item.ops.length);
  };
  if (item.ops.length <= SHORT) {
    showAll();
    made.open = true;
  } else if (finds.length) {
    for (const find of finds.slice(0, SNIPPETS)) {
      const reach = (system.separator ? 1 : 6) * CONTEXT;
      body.append(paragraph(item, Math.max(find[0] - reach, 0), Math.min(find.at(-1) + 1 + reach, item.ops.length), lit));
    }
    const all = element("button", "", `Show all ${grouped(finds.length)} in place`);
    all.onclick = () => showColumn(finds[0][0]);
    body.append(all);
    made.open = true;
  } else {
    made.ontoggle = showAll;
  }
  return made;
}

// A function that gives the columns of each place where either side has the phrase.
function finder(query) {
  const parts = system.separator ? query.split(/\s+/) : [...query];
  system.folded ??= system.vocabulary.map((token) => token.toLowerCase());
  const fits = parts.map((part) => Uint8Array.from(system.folded, (token) => token === part));
  // A last word that is no token is taken as one still being typed.
  if (!fits.at(-1).includes(1)) fits[fits.length - 1] = Uint8Array.from(system.folded, (token) => token.startsWith(parts.at(-1)));
  return (item) => {
    const finds = new Map();
    for (const side of columns(item)) {
      for (let start = 0; start < side.length; start++) {
        if (side[start] < 0 || !fits[0][side[start]]) continue;
        const find = [];
        for (let at = start; at < side.length && find.length < fits.length; at++) {
          if (side[at] < 0) continue;
          if (!fits[find.length][side[at]]) break;
          find.push(at);
        }
        if (find.length === fits.length) finds.set(start, find);
      }
    }
    return [...finds.values()].sort((a, b) => a[0] - b[0]);
  };
}

function showMore() {
  list.append(...waiting.splice(0, PAGE).map(row));
  more.hidden = !waiting.length;
}

function showItems() {
  const query = search.value.trim().normalize().toLowerCase();
  const find = query ? finder(query) : () => [];
  waiting = system.items.map((item) => ({ item, finds: find(item) }));
  waiting = waiting.filter(({ item, finds }) => finds.length || item.id.toLowerCase().includes(query));
  const total = waiting.reduce((sum, { finds }) => sum + finds.length, 0);
  const items = grouped(waiting.length) + (waiting.length === 1 ? " item" : " items");
  found.textContent = total ? `${grouped(total)} found in ${items}` : items;
  list.replaceChildren();
  showMore();
}

function showSystem(chosen) {
  system = systems[chosen];
  document.querySelectorAll("article").forEach((each, index) => (each.hidden = index !== chosen));
  document.querySelectorAll("nav button").forEach((each, index) => each.setAttribute("aria-pressed", index === chosen));
  showItems();
}

document.querySelectorAll("nav button").forEach((each, index) => (each.onclick = () => showSystem(index)));
search.oninput = showItems;
more.onclick = showMore;
showSystem(0);
