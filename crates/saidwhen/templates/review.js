// Playing, and what the mouse and the keys do.
placeWords();
showText();
showTally();
const [whole, clip] = [byId("whole"), byId("clip")];
const sound = await decodeSound((done) => { byId("play").textContent = `${Math.round(done * 100)}%`; });
whole.onerror = () => add(document.querySelector("header"), "p", "failure", "This browser could not load the whole recording.");
whole.src = wavUrl(sound.pcm);

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
let chosen = null, lit = [], frame = 0;
/** Whether to bring the playhead into view. Scrolling by hand turns each off, until the next jump. */
const follows = { text: true, wave: true };

const isHearingClip = () => !clip.paused && !clip.ended;
const playhead = () => isHearingClip() ? chosen.from + clip.currentTime : whole.currentTime;

function reveal(word) {
  const [inner, outer] = [word.element, byId("text")].map((element) => element.getBoundingClientRect());
  if (inner.top < outer.top + 8 || inner.bottom > outer.bottom - 8) word.element.scrollIntoView({ block: "center" });
}

function moveView(from) {
  view.from = clamp(from, 0, Math.max(0, sound.duration - view.seconds));
}

function draw() {
  frame = 0;
  const now = playhead();
  const current = chosen && whole.paused ? [chosen] : wordsDuring(now, now);
  for (const word of lit) if (!current.includes(word)) word.element.classList.remove("lit");
  const fresh = current.filter((word) => !lit.includes(word));
  for (const word of fresh) word.element.classList.add("lit");
  if (fresh.length && follows.text) reveal(fresh.at(-1));
  lit = current;

  // Turning a page keeps the waveform still enough to read.
  const isInView = now >= view.from && now < view.from + view.seconds * (whole.paused ? 1 : 0.9);
  if (follows.wave && !isInView) moveView(now - view.seconds * (whole.paused ? 0.5 : 0.1));
  drawWaves(sound, now, lit);
  const labels = { clock: `${clock(now, 1)} / ${clock(sound.duration)}`, play: whole.paused ? "Play" : "Pause" };
  for (const [id, text] of Object.entries(labels)) if (byId(id).textContent !== text) byId(id).textContent = text;
  if (!whole.paused || isHearingClip()) redraw();
}

function redraw() {
  frame ||= requestAnimationFrame(draw);
}

function play(audio) {
  audio.playbackRate = Number(byId("speed").value);
  // Being interrupted by the next click is no fault.
  audio.play().catch((error) => { if (error.name !== "AbortError") byId("chosen").textContent = error.message; });
}

/** Moves the playhead, to a word if one is given. */
function seek(time, word = null) {
  clip.pause();
  chosen?.element.classList.remove("chosen");
  chosen = word;
  chosen?.element.classList.add("chosen");
  byId("chosen").textContent = word ? `${word.text} · ${describe(word)}` : "";
  whole.currentTime = clamp(time, 0, sound.duration);
  follows.text = follows.wave = true;
  redraw();
}

/** A clip of its own ends on the very sample. Pausing the recording on a timer would overrun. */
function hear(word) {
  if (!word) return;
  whole.pause();
  seek(word.from, word);
  reveal(word);
  if (word.from < view.from || word.to > view.from + view.seconds) moveView(word.from - view.seconds / 3);
  const pcm = sound.pcm.slice(...[word.from, word.to].map((time) => 2 * Math.round(time * RATE)));
  if (!pcm.size) return;
  URL.revokeObjectURL(clip.src);
  clip.src = wavUrl(pcm);
  play(clip);
}

function togglePlay() {
  clip.pause();
  follows.text = follows.wave = true;
  if (whole.paused) play(whole);
  else whole.pause();
}

/** The word of `among`, which is in reading order, that is one `step` from here. It wraps around. */
function neighbour(among, step) {
  const isPast = (word) => step * (chosen ? word.index - chosen.index : word.from - playhead() + 1e-4) > 0;
  return step > 0 ? among.find(isPast) ?? among[0] : among.findLast(isPast) ?? among.at(-1);
}

function zoom(factor) {
  const now = clamp(playhead(), view.from, view.from + view.seconds);
  const share = (now - view.from) / view.seconds;
  view.seconds = clamp(view.seconds * factor, Math.min(1, sound.duration), Math.min(64, sound.duration));
  moveView(now - share * view.seconds);
  redraw();
}

const keys = {
  " ": togglePlay,
  n: () => hear(neighbour(doubts, 1)),
  p: () => hear(neighbour(doubts, -1)),
  arrowright: () => hear(neighbour(words, 1)),
  arrowleft: () => hear(neighbour(words, -1)),
  r: () => hear(chosen ?? lit[0]),
  "+": () => zoom(0.5),
  "=": () => zoom(0.5),
  "-": () => zoom(2),
};
addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
// Firefox would also press the focused button.
addEventListener("keyup", (event) => { if (event.key === " ") event.preventDefault(); });
for (const [id, key] of Object.entries({ play: " ", next: "n", in: "+", out: "-" })) byId(id).onclick = keys[key];
byId("speed").onchange = () => { whole.playbackRate = clip.playbackRate = Number(byId("speed").value); };

byId("text").onclick = ({ target }) => {
  const word = wordOf.get(target);
  if (!word) return;
  if (target === word.element) return hear(word);
  seek(word.start);
  play(whole);
};
byId("text").onmouseover = ({ target }) => {
  if (wordOf.get(target)?.element === target) target.title = describe(wordOf.get(target));
};
for (const type of ["wheel", "touchmove", "pointerdown"]) {
  byId("text").addEventListener(type, () => { follows.text = false; }, { passive: true });
}

byId("detail").onclick = ({ offsetX, offsetY, target }) => {
  const time = view.from + offsetX / target.clientWidth * view.seconds;
  const row = Math.floor((offsetY - RULER - WAVE) / ROW);
  const word = wordsDuring(time, time).find((it) => rowOf(it) === row);
  if (word) hear(word);
  else seek(time);
};
byId("detail").onwheel = (event) => {
  event.preventDefault();
  follows.wave = false;
  moveView(view.from + (event.deltaX + event.deltaY) / event.target.clientWidth * view.seconds);
  redraw();
};
byId("overview").onpointerdown = byId("overview").onpointermove = (event) => {
  if (event.buttons !== 1) return;
  event.target.setPointerCapture(event.pointerId);
  seek(event.offsetX / event.target.clientWidth * sound.duration);
  const nearest = timed[partitionPoint(timed.length - 1, (i) => reach[i] <= whole.currentTime)];
  if (nearest) reveal(nearest);
};

clip.onplay = clip.onpause = whole.onpause = whole.onseeked = redraw;
whole.onplay = () => {
  chosen?.element.classList.remove("chosen");
  clip.pause();
  chosen = null;
  byId("chosen").textContent = "";
  redraw();
};

function refit() {
  prepareWaves(sound);
  redraw();
}
addEventListener("resize", refit);
matchMedia("(prefers-color-scheme: dark)").onchange = refit;
refit();
zoom(1);
byId("next").disabled = !doubts.length;
byId("play").disabled = false;
