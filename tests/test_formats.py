"""What `convert` writes, as independent readers see it."""

import json
import subprocess
from collections import Counter

import meeteval
import pympi
import pytest
import srt
import webvtt
from praatio import textgrid


def word(text, start=None, end=None):
    status = "unaligned" if start is None else "aligned"
    return {"text": text, "start": start, "end": end, "status": status}


# Overlap between speakers and within one, markup, an untimed word, and a word of no length.
UTTERANCES = [
    ("Ann & co", [word('"Red"', 0.5, 0.9), word("42"), word("R&D", 1.3, 1.8)]),
    ("Bo", [word("café", 1.0, 1.4), word("a<b", 1.4, 1.4), word("yes.", 1.4, 2.0)]),
    ("Bo", [word("again", 1.9, 2.5)]),
    ("Bo", [word("unplaced")]),
    ("Ann & co", [word("late", 3700.0, 3700.25)]),
]


def from_textgrid(path):
    grid = textgrid.openTextgrid(str(path), includeEmptyIntervals=False, reportingMode="error")
    assert grid.validate("error")
    return {tier.name: [tuple(entry) for entry in tier.entries] for tier in grid.tiers}


def from_eaf(path):
    eaf = pympi.Eaf(str(path))
    return {
        name: [(a[0] / 1000, a[1] / 1000, a[2]) for a in eaf.get_annotation_data_for_tier(name)]
        for name in eaf.get_tier_names()
    }


def on_tiers(tiers, role):
    return [entry for name, entries in tiers.items() if role in name for entry in entries]


def from_srt(path):
    cues = srt.parse(path.read_text())
    return [(cue.start.total_seconds(), cue.end.total_seconds(), cue.content) for cue in cues]


def from_vtt(path):
    def seconds(clock):
        hours, minutes, rest = clock.split(":")
        return 3600 * int(hours) + 60 * int(minutes) + float(rest)

    def unescaped(text):
        return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")

    return [(seconds(c.start), seconds(c.end), unescaped(c.text)) for c in webvtt.read(str(path))]


def from_nist(kind):
    def read(path):
        segments = kind.load(path).to_seglst()
        return [(float(s["start_time"]), float(s["end_time"]), s["words"]) for s in segments]

    return read


READERS = {
    "srt": from_srt,
    "vtt": from_vtt,
    "ctm": from_nist(meeteval.io.CTM),
    "stm": from_nist(meeteval.io.STM),
    "TextGrid": lambda path: on_tiers(from_textgrid(path), "utterances"),
    "eaf": lambda path: on_tiers(from_eaf(path), "utterances"),
}


@pytest.fixture
def convert(run, tmp_path):
    source = tmp_path / "talk.json"
    utterances = [{"speaker": speaker, "words": words} for speaker, words in UTTERANCES]
    source.write_text(json.dumps({"format": "saidwhen/1", "utterances": utterances}))

    def convert(extension, source=source):
        output = tmp_path / f"out.{extension}"
        run("convert", source, output)
        return output

    return convert


def words_of(spans):
    return Counter(word for _, _, text in spans for word in text.split())


@pytest.mark.parametrize("extension", READERS)
def test_every_word_arrives_at_its_time(convert, extension):
    spans = READERS[extension](convert(extension))
    words = [word for _, words in UTTERANCES for word in words]
    assert words_of(spans) == Counter(word["text"] for word in words)
    for word in words:
        [(start, end)] = [span[:2] for span in spans if word["text"] in span[2].split()]
        if word["start"] is not None:
            assert start - 1e-6 <= word["start"] <= word["end"] <= end + 1e-6


@pytest.mark.parametrize(("extension", "read"), [("TextGrid", from_textgrid), ("eaf", from_eaf)])
def test_each_speaker_has_a_tier_of_words(convert, extension, read):
    tiers = read(convert(extension))
    expected = [(0.5, 0.9, '"Red"'), (0.9, 1.3, "42"), (1.3, 1.8, "R&D"), (3700, 3700.25, "late")]
    assert tiers["Ann & co - words"] == expected
    assert tiers["Bo - words 2"] == [(1.9, 2.5, "again")]
    assert words_of(on_tiers(tiers, "words")) == words_of(on_tiers(tiers, "utterances"))


def test_sclite_scores_our_ctm_against_our_stm(convert, corpus, program):
    source = corpus / "formats/aws-transcribe.json"
    files = ["-r", convert("stm", source), "stm", "-h", convert("ctm", source), "ctm"]
    command = [program("sctk"), "sclite", *files, "-o", "rsum", "stdout"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    [total] = [line for line in report.splitlines() if "| Sum " in line]
    assert total.replace("|", " ").split()[2:7] == ["1791", "1791", "0", "0", "0"]


@pytest.mark.parametrize("extension", READERS)
def test_real_files_keep_every_word(convert, corpus, extension):
    several_recordings = "nemo-manifest.jsonl"
    folder = corpus / "formats"
    sources = [p for p in folder.iterdir() if p.name not in ("SOURCE.md", several_recordings)]
    assert sources
    for source in sources:
        expected = Counter(convert("txt", source).read_text().split())
        assert words_of(READERS[extension](convert(extension, source))) == expected, source


def test_a_long_list_of_words_makes_readable_cues(convert, corpus):
    cues = from_srt(convert("srt", corpus / "earnings21/original/4386541.rev-kaldi.ctm"))
    for (start, end, text), (next_start, _, _) in zip(cues, cues[1:], strict=False):
        assert start < end <= min(start + 7.001, next_start)
        assert len(text.splitlines()) <= 2
        assert max(map(len, text.splitlines())) <= 42


def test_files_from_other_writers_are_read(convert, tmp_path):
    eaf = pympi.Eaf()
    eaf.add_tier("A", part="Ann")
    eaf.add_annotation("A", 500, 1250, "red & <kite>")
    eaf.to_file(str(tmp_path / "in.eaf"))
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier("Ann", [(0.5, 1.25, "red & <kite>")], 0, 2))
    grid.save(str(tmp_path / "in.TextGrid"), "short_textgrid", includeBlankSpaces=True)
    for name in ["in.eaf", "in.TextGrid"]:
        written = convert("stm", tmp_path / name).read_text()
        assert written == "in 1 Ann 0.500 1.250 red & <kite>\n"
