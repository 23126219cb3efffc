"""The jobs that the gate runs, and the figures of each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import hard
from bench import Bench, Figures
from measures import Timed, Truth, bullets, errors, is_aligned, share, truths, with_truths, words

WHISPER = ("--model", "openai/whisper-base")
INVENTED = "and the printers of the north sold all of their horses"


def boundaries(bench: Bench, *options: str, late_ms: int | None = None) -> Figures:
    """With `late_ms`, each sentence comes with its own time, so much too late."""
    texts = bench.texts("timit/*.wav")
    for clip, text in texts.items() if late_ms is not None else ():
        rows = truths(clip.with_suffix(".words.tsv"))
        start, end = (
            float(rows[0]["start_ms"]) + (late_ms or 0),
            float(rows[-1]["end_ms"]) + (late_ms or 0),
        )
        texts[clip] = f"start\tend\ttext\n{start / 1000}\t{end / 1000}\t{text}"
    results = zip(
        texts, bench.align(texts, *options, kind="txt" if late_ms is None else "tsv"), strict=True
    )
    pairs = [
        it for clip, found in results for it in with_truths(words(found), clip.with_suffix(".txt"))
    ]
    edges = [error for pair in pairs for error in errors(*pair)]
    return {
        "mean ms": fmean(edges),
        "% within 20 ms": share(error <= 20 for error in edges),
        "% within 50 ms": share(error <= 50 for error in edges),
        "% aligned": share(is_aligned(word) for word, _ in pairs),
    }


def in_lines(lines: Iterable[tuple[Timed, Truth | None]]) -> Figures:
    """A word is in its line when its middle is. An invented line has no truth."""

    def is_inside(word: Timed, truth: Truth | None) -> bool:
        middle = 500 * (word["start"] + word["end"])
        return truth is not None and float(truth["start_ms"]) <= middle <= float(truth["end_ms"])

    placed = [(word, truth) for line, truth in lines for word in line["words"]]
    return {
        "% aligned in their line": share(
            is_aligned(word) and is_inside(word, truth) for word, truth in placed if truth
        ),
        "% false": share(not is_inside(word, truth) for word, truth in placed if is_aligned(word)),
    }


Script = list[tuple[str, Truth | None]]


def readings(bench: Bench) -> dict[Path, Script]:
    texts = bench.texts("long-speech/*.mp3").items()
    return {
        it: [*zip(text.splitlines(), truths(it.with_suffix(".lines.tsv")), strict=True)]
        for it, text in texts
    }


def judged(scripts: Mapping[Path, Script], results: Sequence[Sequence[Timed]]) -> Figures:
    files = zip(results, scripts.values(), strict=True)
    return in_lines(
        (line, truth)
        for lines, script in files
        for line, (_, truth) in zip(lines, script, strict=True)
    )


def edited(bench: Bench, *options: str) -> Figures:
    """Every seventh line is left out, and every ninth replaced."""
    scripts = {
        audio: [
            (INVENTED, None) if n % 9 == 4 else line for n, line in enumerate(script) if n % 7 != 5
        ]
        for audio, script in readings(bench).items()
    }
    texts = {audio: "\n".join(text for text, _ in script) for audio, script in scripts.items()}
    return judged(scripts, bench.align(texts, *options))


def cued(bench: Bench, late_ms: int, swap_every: int, *options: str) -> Figures:
    """Lines with times that are late, or whose texts have changed places."""
    scripts, texts = readings(bench), {}
    for audio, script in scripts.items():
        times = [
            [(int(truth[it]) + late_ms) / 1000 for it in ("start_ms", "end_ms")]
            for _, truth in script
            if truth
        ]
        for n in range(0, len(script) - 1, swap_every) if swap_every else ():
            script[n], script[n + 1] = script[n + 1], script[n]
        rows = (
            f"{start}\t{end}\t{text}\n"
            for (start, end), (text, _) in zip(times, script, strict=True)
        )
        texts[audio] = "start\tend\ttext\n" + "".join(rows)
    return judged(scripts, bench.align(texts, *options, kind="tsv"))


def cued_conversation(bench: Bench, pattern: str, *options: str) -> Figures:
    """Hard speech that comes with the right time for each line."""
    scripts, texts = dict[Path, Script](), {}
    for audio, text in bench.texts(pattern).items():
        lines = [*zip(text.splitlines(), truths(audio.with_suffix(".lines.tsv")), strict=True)]
        scripts[audio] = [*lines]
        rows = (
            f"{float(it['start_ms']) / 1000}\t{float(it['end_ms']) / 1000}\t{said}\n"
            for said, it in lines
        )
        texts[audio] = "start\tend\ttext\n" + "".join(rows)
    return judged(scripts, bench.align(texts, *options, kind="tsv"))


def spanish(bench: Bench) -> Figures:
    texts = bench.texts("spanish/*.flac")
    results = bench.align(texts, "--language", "es")
    rows = [truths(clip.with_suffix(".lines.tsv")) for clip in texts]
    pairs = [
        (lines[n] if lines else None, truth)
        for lines, own in zip(results, rows, strict=True)
        for n, truth in enumerate(own)
    ]
    return {
        "% lines within 300 ms": share(max(errors(*pair)) <= 300 for pair in pairs),
        "% aligned": share(is_aligned(word) for lines in results for word in words(lines)),
    }


def utterances(bench: Bench, pattern: str) -> Figures:
    """Utterances with both ends within a second, for each strategy: all, and those that overlap."""
    figures = {}
    for strategy in ("auto", "two-pass", "global"):
        hits = []
        for chat in sorted(bench.corpus.glob(pattern)):
            timed = bench.run("utr", chat, chat.with_suffix(".asr.ctm"), "--utr-strategy", strategy)
            for (has_word, found), truth in zip(
                bullets(timed), truths(chat.with_suffix(".truth.tsv")), strict=True
            ):
                is_hit = found is not None and round(max(errors(found, truth))) <= 1000
                hits += [(is_hit, truth["overlapped"] == "1")] if has_word else []
        figures[f"% {strategy}"] = share(is_hit for is_hit, _ in hits)
        if overlapped := [is_hit for is_hit, overlaps in hits if overlaps]:
            figures[f"% {strategy} overlapped"] = share(overlapped)
    return figures


SETS: dict[str, Callable[[Bench], Figures]] = {
    "timit": boundaries,
    "timit-wav2vec2": lambda bench: boundaries(bench, "--model", "facebook/wav2vec2-base-960h"),
    "timit-whisper": lambda bench: boundaries(bench, *WHISPER),
    "timit-late": partial(boundaries, late_ms=600),
    "timit-late-whisper": lambda bench: boundaries(bench, *WHISPER, late_ms=600),
    "edited": edited,
    "edited-whisper": lambda bench: edited(bench, *WHISPER),
    "late": lambda bench: cued(bench, 600, 0),
    "late-whisper": lambda bench: cued(bench, 600, 0, *WHISPER),
    "swapped": lambda bench: cued(bench, 0, 12),
    "swapped-whisper": lambda bench: cued(bench, 0, 12, *WHISPER),
    "spanish": spanish,
    "spanish-cued": lambda bench: cued_conversation(bench, "spanish/*.flac", "--language", "es"),
    **{name: partial(hard.timing, name=name) for name in hard.TIMED},
    "children": hard.children,
    "left-out": hard.left_out,
    "calibration": hard.calibration,
    "utr-coraal": partial(utterances, pattern="utr-coraal/*.cha"),
    "utr-ami": partial(utterances, pattern="utr-ami/*[!s].cha"),
    "utr-ami-refwords": partial(utterances, pattern="utr-ami/*refwords.cha"),
    "utr-earnings": partial(utterances, pattern="utr-earnings/*.cha"),
}
