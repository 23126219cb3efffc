// The two waveforms. A frame's work depends on what is in view, and never on the recording's length.
const BLOCKS_A_SECOND = RATE / BLOCK;
const [RULER, WAVE, ROW] = [16, 88, 24];
const rows = Math.max(1, Math.min(3, speakers.size));
const rowOf = (word) => (speakers.get(word.speaker) ?? 0) % rows;
const view = { from: 0, seconds: Math.min(8, Math.max(2, innerWidth / 140)) };
const colours = {};
const backdrop = document.createElement("canvas");
byId("detail").style.height = `${RULER + WAVE + rows * ROW}px`;

function colourOf(word) {
  return { estimated: colours.amber, unaligned: colours.red, untranscribed: colours.blue }[word.status];
}

/** Sizes a canvas for the screen, and returns its pen, which draws in CSS pixels. */
function fit(canvas, { clientWidth: width, clientHeight: height } = canvas) {
  Object.assign(canvas, { width: Math.max(1, width * devicePixelRatio), height: Math.max(1, height * devicePixelRatio) });
  const pen = canvas.getContext("2d");
  pen.scale(canvas.width / width, canvas.height / height);
  return Object.assign(pen, { width, height, font: "12px system-ui, sans-serif", textBaseline: "middle" });
}

function fill(pen, colour, alpha, ...rectangle) {
  Object.assign(pen, { fillStyle: colour, globalAlpha: alpha }).fillRect(...rectangle);
  pen.globalAlpha = 1;
}

/** The peak in each of `count` columns. */
function columnPeaks(peaks, from, seconds, count) {
  const edge = (column) => Math.floor((from + seconds * column / count) * BLOCKS_A_SECOND);
  return Array.from({ length: count }, (_, column) => {
    let peak = 0;
    const end = Math.max(edge(column + 1), edge(column) + 1);
    for (let block = edge(column); block < end && block < peaks.length; block++) peak = Math.max(peak, peaks[block]);
    return peak;
  });
}

function drawPeaks(pen, columns, top, height, colour) {
  // Quiet recordings are drawn larger, but silence is not blown up into noise.
  const scale = height / Math.max(300, ...columns);
  const trace = (x, side) => pen.lineTo(x + 0.5, top + (height + side * Math.max(1, columns[x] * scale)) / 2);
  pen.beginPath();
  for (let x = 0; x < columns.length; x++) trace(x, -1);
  for (let x = columns.length - 1; x >= 0; x--) trace(x, 1);
  Object.assign(pen, { fillStyle: colour }).fill();
}

const pens = {};

/** Draws what changes only with the window's size or colours. */
function prepareWaves(sound) {
  const probe = add(document.body, "span", "");
  for (const name of ["ink", "faint", "rule", "accent", "amber", "red", "blue", "lit"]) {
    probe.style.color = `var(--${name})`;
    colours[name] = getComputedStyle(probe).color;
  }
  probe.remove();
  Object.assign(pens, { detail: fit(byId("detail")), overview: fit(byId("overview")) });
  const pen = fit(backdrop, byId("overview"));
  pen.globalAlpha = 0.45;
  drawPeaks(pen, columnPeaks(sound.peaks, 0, sound.duration, pen.width), 2, pen.height - 9, colours.faint);
  const scale = pen.width / sound.duration;
  for (const word of doubts) {
    fill(pen, colourOf(word), 1, word.from * scale, pen.height - 5, Math.max(2, (word.to - word.from) * scale), 4);
  }
}

function drawWaves(sound, now, lit) {
  drawDetail(pens.detail, sound, now, lit);
  const pen = pens.overview, scale = pen.width / sound.duration;
  pen.clearRect(0, 0, pen.width, pen.height);
  fill(pen, colours.accent, 0.13, view.from * scale, 0, Math.max(3, view.seconds * scale), pen.height);
  pen.drawImage(backdrop, 0, 0, pen.width, pen.height);
  fill(pen, colours.ink, 1, now * scale - 0.5, 0, 1.5, pen.height);
}

function drawDetail(pen, sound, now, lit) {
  const x = (time) => (time - view.from) / view.seconds * pen.width;
  const shown = wordsDuring(view.from, view.from + view.seconds);
  pen.clearRect(0, 0, pen.width, pen.height);
  for (const word of shown) {
    const extent = [x(word.start), RULER, x(word.end) - x(word.start), WAVE];
    if (lit.includes(word)) fill(pen, colours.lit, 1, ...extent);
    else if (colourOf(word)) fill(pen, colourOf(word), 0.13, ...extent);
  }
  drawPeaks(pen, columnPeaks(sound.peaks, view.from, view.seconds, pen.width), RULER + 3, WAVE - 6, colours.accent);

  const step = [0.1, 0.5, 1, 2, 5, 10].find((seconds) => seconds / view.seconds * pen.width > 70) ?? 30;
  pen.textAlign = "left";
  for (let tick = Math.ceil(view.from / step); tick * step < view.from + view.seconds; tick++) {
    fill(pen, colours.faint, 1, Math.round(x(tick * step)), 2, 1, RULER - 5);
    pen.fillText(clock(tick * step, step < 1 ? 1 : 0), x(tick * step) + 4, RULER / 2);
  }

  pen.textAlign = "center";
  for (const word of shown) {
    const [left, right] = [Math.max(-1, x(word.start)), Math.min(pen.width + 1, x(word.end))].map(Math.round);
    const top = RULER + WAVE + rowOf(word) * ROW;
    const [colour, alpha] = lit.includes(word) ? [colours.lit, 1] : [colourOf(word) ?? colours.faint, 0.13];
    fill(pen, colour, alpha, left, top + 1, right - left, ROW - 2);
    for (const edge of [left, right]) fill(pen, colours.faint, 0.4, edge, RULER, 1, top + ROW - 1 - RULER);
    pen.fillStyle = colourOf(word) ?? colours.ink;
    // A label may be squeezed a little. Past that, it waits for a closer zoom.
    const room = right - left - 2;
    if (pen.measureText(word.text).width * 0.65 < room) pen.fillText(word.text, (left + right) / 2, top + ROW / 2 + 1, room);
  }
  fill(pen, colours.ink, 1, x(now) - 0.5, RULER, 1.5, pen.height - RULER);
}
