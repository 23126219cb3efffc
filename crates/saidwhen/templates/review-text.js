// The transcript. A stretch of untranscribed speech is treated as one more word.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const LINE_WORDS = 120;
const GROUP_WORDS = 200;
const VOICE_HUES = [255, 160, 320, 200, 120, 290];

function clock(seconds, decimals = 0) {
  const text = new Date(Math.round(seconds * 1000)).toISOString().slice(11, decimals ? 20 + decimals : 19);
  return text.replace(/^00:0?|^0/, "");
}

function add(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

/** How many of the first `count` indices pass `test`, given that those that do come first. */
function partitionPoint(count, test) {
  let low = 0;
  while (low < count) {
    const middle = (low + count) >> 1;
    if (test(middle)) low = middle + 1;
    else count = middle;
  }
  return low;
}

/** The lines in reading order: long ones cut, and untranscribed speech between them. */
function arrangeLines() {
  const lines = [];
  const gaps = data.untranscribed.toReversed();
  const addGapsBefore = (time) => {
    while (gaps.length && gaps.at(-1)[0] < time) {
      const [start, end] = gaps.pop();
      const text = `${Math.round(end - start)} s of speech that is not in the transcript`;
      lines.push({ speaker: null, words: [{ text, start, end, confidence: null, status: "untranscribed" }] });
    }
  };
  for (const { speaker, words } of data.lines) {
    let line = null;
    for (const [text, start, end, confidence, status] of words) {
      if (start !== null) addGapsBefore(start);
      if (line !== lines.at(-1) || line.words.length === LINE_WORDS) lines.push(line = { speaker, words: [] });
      line.words.push({ text, start, end, confidence, status, speaker });
    }
  }
  addGapsBefore(Infinity);
  return lines;
}

const lines = arrangeLines();
const words = lines.flatMap((line) => line.words);
words.forEach((word, index) => { word.index = index; });
const isTimed = (word) => word.start !== null && word.end !== null;
const doubts = words.filter((word) => word.status !== "aligned");
const timed = words.filter(isTimed).sort((a, b) => a.start - b.start);
const speakers = new Map([...new Set(lines.map((line) => line.speaker))].filter(Boolean).map((name, n) => [name, n]));

// Speakers overlap, so ends are not in order. The furthest end so far is.
let furthest = 0;
const reach = timed.map((word) => furthest = Math.max(furthest, word.end));

function wordsDuring(from, to) {
  const first = partitionPoint(timed.length, (i) => reach[i] <= from);
  const last = partitionPoint(timed.length, (i) => timed[i].start <= to);
  return timed.slice(first, last).filter((word) => word.end > from);
}

/** Gives each word `from` and `to`, what to play for it: if it is untimed, the gap where it belongs. */
function placeWords() {
  const [margin, longest] = [0.3, 5];
  let edge = 0;
  for (const word of words) {
    word.from = isTimed(word) ? word.start : Math.max(0, edge - margin);
    if (isTimed(word)) edge = word.end;
  }
  edge = Infinity;
  for (const word of words.toReversed()) {
    const gapEnd = Math.max(edge + margin, word.from + 2 * margin);
    word.to = isTimed(word) ? word.end : Math.min(gapEnd, word.from + longest);
    if (isTimed(word)) edge = word.start;
  }
}

const wordOf = new Map();

function showText() {
  const page = document.createDocumentFragment();
  let group, held = Infinity, previous;
  for (const line of lines) {
    if (held >= GROUP_WORDS) [group, held] = [add(page, "div", "group"), 0];
    held += line.words.length;
    const row = add(group, "div", "line");
    const first = line.words.find(isTimed);
    wordOf.set(add(row, "time", "", first ? clock(first.start) : ""), first);
    if (speakers.size) {
      const label = add(row, "span", "speaker", line.speaker === previous ? "" : line.speaker ?? "");
      const hue = VOICE_HUES[(speakers.get(line.speaker) ?? 0) % VOICE_HUES.length];
      label.style.setProperty("--voice", `light-dark(oklch(0.5 0.13 ${hue}), oklch(0.78 0.11 ${hue}))`);
      previous = line.speaker;
    }
    const paragraph = Object.assign(add(row, "p", ""), { dir: "auto" });
    for (const word of line.words) {
      word.element = add(paragraph, "span", `word ${word.status}`, word.text);
      wordOf.set(word.element, word);
      paragraph.append(" ");
    }
  }
  byId("text").append(page);
}

function showTally() {
  const count = (status) => words.filter((word) => word.status === status).length;
  const total = words.length - count("untranscribed");
  byId("tally").append(`${total.toLocaleString("en")} word${total === 1 ? "" : "s"}`);
  for (const [status, name] of [["estimated", "doubtful"], ["unaligned", "untimed"]]) {
    if (!count(status)) continue;
    byId("tally").append(" · ");
    add(byId("tally"), "span", status, `${count(status).toLocaleString("en")} ${name}`);
  }
}

function describe(word) {
  const times = isTimed(word) ? `${clock(word.start, 3)} to ${clock(word.end, 3)}` : "no time";
  const confidence = word.confidence === null ? "" : `, confidence ${word.confidence.toFixed(2)}`;
  return `${times}${word.status === "estimated" ? ", doubtful" : ""}${confidence}`;
}
