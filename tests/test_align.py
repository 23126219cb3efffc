"""`saidwhen align` with the real model: valid CHAT, every output format, and real speech."""

import csv
import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from batchalign.chat import CHATFile
from sounds import ffmpeg

EXAMPLE = Path(__file__).resolve().parents[1] / "examples/harbour.mp3"
BULLET = re.compile(r" ?\x15(\d+)_(\d+)\x15")
HEADER = """\
@UTF8
@Begin
@Languages:\teng
@Participants:\tMOT Mother, CHI Target_Child
@ID:\teng|demo|MOT|||||Mother|||
@ID:\teng|demo|CHI|||||Target_Child|||
"""


def validated(path):
    """The utterances of a file that TalkBank's validator accepts."""
    return CHATFile.parse(path.read_text(encoding="utf-8")).utterances


def main_bullets(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    found = [BULLET.search(line) for line in lines if line.startswith("*")]
    return [match and (int(match[1]), int(match[2])) for match in found]


def test_untimed_chat_becomes_valid_in_place(run, tmp_path):
    chat = tmp_path / "harbour.cha"
    tiers = [
        "*MOT:\tthe harbour gate closes at seven , so please be early .",
        "*CHI:\t+< mhm .",
        "*CHI:\txxx .",
        "*MOT:\tbring forty_two dollars (.) a warm coat and xxx lunch .",
        "%com:\tlooks at the list",
        "*CHI:\twhy does nobody ever bring the dog ?",
        "*MOT:\t<if the wind drops> [!] we will sail past the old light+house .",
    ]
    chat.write_text(HEADER + "@Media:\tharbour, audio, unlinked\n" + "\n".join(tiers) + "\n@End\n")
    run("align", EXAMPLE, chat, "-o", chat)
    assert len(validated(chat)) == 6
    lines = chat.read_text().splitlines()[7:-1]
    assert [BULLET.sub("", x) for x in lines if not x.startswith(("%wor", "%xalign"))] == tiers
    assert [len(BULLET.findall(x)) for x in lines if x.startswith("%wor")] == [10, 8, 11]


def test_bullets_for_another_cut_are_replaced_only_in_a_copy(run, tmp_path):
    chat, copy = tmp_path / "harbour.cha", tmp_path / "out/harbour.cha"
    text = (
        HEADER + "@Media:\tharbour, audio\n"
        "*MOT:\tthe harbour gate closes at seven so please be early . \x1560100_64000\x15\n"
        "*MOT:\tbring forty two dollars a warm coat and your own lunch . \x1564000_68000\x15\n"
        "@End\n"
    )
    chat.write_text(text)
    assert "another cut" in run("align", EXAMPLE, chat, "-o", chat, status=1).stderr
    assert chat.read_text() == text
    run("align", EXAMPLE, chat, "-o", copy)
    assert main_bullets(copy)[1][1] < 9000


def test_words_do_not_spread_over_a_neighbour_that_cannot_be_read(run, tmp_path):
    def times(text):
        (tmp_path / "text.txt").write_text(text)
        lines = json.loads(run("align", EXAMPLE, tmp_path / "text.txt").stdout)["utterances"]
        return {word["text"]: word for line in lines for word in line["words"]}

    text = EXAMPLE.with_suffix(".txt").read_text()
    whole, masked = times(text), times(text.replace("closes", "☃"))
    assert masked["☃"]["status"] == "estimated"
    assert masked["gate"]["end"] == pytest.approx(whole["gate"]["end"], abs=0.06)
    assert masked["at"]["start"] == pytest.approx(whole["at"]["start"], abs=0.06)


def test_bullets_out_of_order_are_repaired(run, tmp_path):
    chat = tmp_path / "harbour.cha"
    chat.write_text(
        HEADER + "*MOT:\tthe harbour gate closes at seven so please be early . \x15100_6000\x15\n"
        "*MOT:\tbring forty two dollars a warm coat and your own lunch . \x154000_8000\x15\n"
        "*CHI:\tyes . \x153900_3900\x15\n"
        "*MOT:\tif the wind drops we will sail past the old lighthouse . \x158400_12300\x15\n@End\n"
    )
    with pytest.raises(ValueError, match="E362|E704"):
        validated(chat)
    run("align", EXAMPLE, chat, "-o", chat)
    assert sum(line.timing is not None for line in validated(chat)) >= 3


@pytest.mark.parametrize("extension", ["cha", "TextGrid", "eaf", "srt", "vtt", "ctm"])
def test_every_format_keeps_every_word(run, tmp_path, extension):
    text = tmp_path / "harbour.txt"
    spoken = "The harbour gate closes at seven so please be early"
    text.write_text(f"{spoken} tomorrow\nnobody said this line\nIf the wind drops we will sail\n")
    output = tmp_path / f"harbour.{extension}"
    done = run("align", EXAMPLE, text, "-o", output)
    assert "leaves out" in done.stderr
    if extension == "cha":
        validated(output)
    score = run("wer", text, output, "--json", "--normalize", "basic", "--pair", "whole")
    assert json.loads(score.stdout)["wer"] == 0


def test_child_speech_stays_near_its_bullets(run, corpus, tmp_path):
    given = corpus / "talkbank-clips/eng_multi_speaker.cha"
    output = tmp_path / given.name
    run("align", given.with_suffix(".mp3"), given, "-o", output)
    validated(output)
    for (start, end), (old_start, old_end) in zip(
        main_bullets(output), main_bullets(given), strict=True
    ):
        assert old_start - 400 <= start <= old_start
        assert old_end <= end <= old_end + 400


def test_a_long_reading_with_lines_removed_and_invented(run, corpus, tmp_path):
    source = corpus / "long-speech/ljspeech.mp3"
    audio = tmp_path / "long.flac"
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, "-ar", "22050", audio], check=True)
    with source.with_suffix(".lines.tsv").open() as file:
        extents = list(csv.DictReader(file, delimiter="\t"))
    lines = list(zip(source.with_suffix(".txt").read_text().splitlines(), extents, strict=True))
    lines[20] = ("and the printers of the north sold all of their horses", None)
    del lines[5:9]
    text = tmp_path / "long.txt"
    text.write_text("\n".join(line for line, _ in lines))

    result = json.loads(run("align", audio, text).stdout)
    for found, (_, extent) in zip(result["utterances"], lines, strict=True):
        for word in found["words"]:
            if extent is None:
                assert word["status"] != "aligned", word
            else:
                middle_ms = 500 * (word["start"] + word["end"])
                assert float(extent["start_ms"]) < middle_ms < float(extent["end_ms"]), word
    removed = result["untranscribed"][0]
    assert removed["start"] == pytest.approx(float(extents[5]["start_ms"]) / 1000, abs=0.5)
    assert removed["end"] == pytest.approx(float(extents[8]["end_ms"]) / 1000, abs=0.5)


@pytest.mark.parametrize("name", ["ljspeech", "librispeech"])
def test_a_long_reading_has_the_same_times_however_it_comes(run, corpus, tmp_path, name):
    source, wav, mp3 = corpus / f"long-speech/{name}.mp3", tmp_path / "a.wav", tmp_path / "a.mp3"
    ffmpeg("-i", source, wav)
    ffmpeg("-i", source, "-ar", 44100, "-q:a", 5, "-write_xing", 0, mp3)

    def edges(audio, delay=0.0, **options):
        lines = json.loads(run("align", audio, source.with_suffix(".txt"), **options).stdout)[
            "utterances"
        ]
        times = [word[edge] for it in lines for word in it["words"] for edge in ("start", "end")]
        return np.array(times, dtype=float) - delay

    expected, lame_delay = edges(wav), 1105 / 44100
    with subprocess.Popen(["cat", mp3], stdout=subprocess.PIPE) as pipe:
        for found in [
            edges(source),
            edges(mp3, lame_delay),
            edges("-", lame_delay, stdin=pipe.stdout),
        ]:
            assert (abs(found - expected) <= 0.05).mean() >= 0.99
