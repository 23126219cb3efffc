// The sound. src/review/sound.rs describes its code.
const RATE = 16000;
const BLOCK = 64;
const BLOCK_BYTES = 1 + BLOCK / 2;
const PREDICTORS = [[0, 0], [0.9375, 0], [1.5, -0.75], [1.875, -0.9375]];

/** One piece's samples. Each block's peak goes into `peaks`. */
function decodePiece(text, peaks) {
  const bytes = atob(text);
  const samples = new Int16Array(bytes.length / BLOCK_BYTES * BLOCK);
  let last = 0, before = 0;
  for (let block = 0; block * BLOCK < samples.length; block++) {
    const at = block * BLOCK_BYTES;
    const header = bytes.charCodeAt(at);
    const [a, b] = PREDICTORS[header >> 6];
    const step = 2 ** ((header & 63) / 4 - 2);
    let peak = 0;
    for (let i = 0; i < BLOCK; i++) {
      const code = bytes.charCodeAt(at + 1 + (i >> 1)) >> 4 * (i & 1) & 15;
      const sample = a * last + b * before + (code - 8) * step;
      before = last;
      last = sample;
      const whole = Math.max(-32767, Math.min(32767, Math.round(sample)));
      samples[block * BLOCK + i] = whole;
      peak = Math.max(peak, Math.abs(whole));
    }
    peaks[block] = peak;
  }
  return samples;
}

function wavUrl(pcm) {
  const tag = (text) => new TextEncoder().encode(text);
  const parts = [
    tag("RIFF"), Uint32Array.of(36 + pcm.size), tag("WAVEfmt "), Uint32Array.of(16), Uint16Array.of(1, 1),
    Uint32Array.of(RATE, 2 * RATE), Uint16Array.of(2, 16), tag("data"), Uint32Array.of(pcm.size), pcm,
  ];
  return URL.createObjectURL(new Blob(parts, { type: "audio/wav" }));
}

/** The whole recording, as 16-bit samples in a blob, and the peak of each block. */
async function decodeSound(showProgress) {
  const pieces = [...document.querySelectorAll("script.sound")];
  const most = pieces.reduce((sum, piece) => sum + piece.textContent.length, 0) * 3 / 4 / BLOCK_BYTES;
  const peaks = new Uint16Array(Math.ceil(most));
  const parts = [];
  let blocks = 0, rested = performance.now();
  for (const piece of pieces) {
    const samples = decodePiece(piece.textContent, peaks.subarray(blocks));
    blocks += samples.length / BLOCK;
    parts.push(new Blob([samples]));
    piece.textContent = "";
    // A hidden tab's timers are slow, and it has no one to keep waiting.
    if (performance.now() - rested > 40 && !document.hidden) {
      showProgress(parts.length / pieces.length);
      await new Promise((resume) => setTimeout(resume));
      rested = performance.now();
    }
  }
  return { pcm: new Blob(parts), peaks: peaks.subarray(0, blocks), duration: blocks * BLOCK / RATE };
}
