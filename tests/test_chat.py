"""Every CHAT file that `utr` and `convert` write is valid, and changes only what was asked."""

import json
import random
import re

import pytest
from talkbank import validate

STRATEGIES = ["auto", "global", "two-pass"]


def without_timing(path):
    text = path.read_text(encoding="utf-8")
    text = re.sub(r" ?\x15\d+_\d+\x15 *$", "", text, flags=re.M)
    text = re.sub(r"^(%xalign:\tutr:\S+ estimated|@Media:.*)\n", "", text, flags=re.M)
    return re.sub(r" +$", "", text, flags=re.M)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_recovered_times_are_valid(run, corpus, tmp_path, strategy):
    sources = sorted(corpus.glob("utr-*/*.cha"))
    assert sources
    for source in sources:
        timed = tmp_path / source.name
        run("utr", source, source.with_suffix(".asr.ctm"), "-o", timed, "--utr-strategy", strategy)
        assert any(utterance.timing for utterance in validate(timed).utterances)
        assert without_timing(timed) == without_timing(source)


def test_every_kind_of_markup_is_read_as_talkbank_does_and_stays_valid(run, corpus, tmp_path):
    sources = sorted((corpus / "chat-reference").rglob("*.cha"))
    assert sources
    for source in sources:
        run("convert", source, tmp_path / "words.json")
        utterances = json.loads((tmp_path / "words.json").read_text(encoding="utf-8"))["utterances"]
        expected = validate(source).utterances
        assert [len(u["words"]) for u in utterances] == [len(u.words) for u in expected], source

        words = [word["text"] for utterance in utterances for word in utterance["words"]]
        ctm = "".join(f"r A {index * 0.4:.1f} 0.3 {word}\n" for index, word in enumerate(words))
        (tmp_path / "words.ctm").write_text(ctm, encoding="utf-8")
        timed = tmp_path / source.name
        run("utr", source, tmp_path / "words.ctm", "-o", timed)
        for before, after in zip(expected, validate(timed).utterances, strict=True):
            assert before.timing in (None, after.timing), source
        assert without_timing(timed) == without_timing(source)


def test_real_files_of_other_formats_become_valid_chat(run, corpus, tmp_path):
    patterns = ["*.json", "*.srt", "*.vtt", "*.TextGrid", "*.eaf"]
    sources = [path for pattern in patterns for path in (corpus / "formats").rglob(pattern)]
    assert sources
    for source in [*sources, *corpus.glob("utr-earnings/*.ctm")]:
        run("convert", source, tmp_path / "out.cha")
        assert validate(tmp_path / "out.cha").utterances, source


def test_any_words_speakers_and_times_become_valid_chat(run, tmp_path):
    chance = random.Random(5)
    alphabet = [*map(chr, range(33, 127)), *"abcdexyw" * 8, *"é’“”„°⌈⌉↫ˈ→‡。，你好¿…\u200b\u00ad☃½"]
    speakers = ["Zoë Brown", "SPEAKER_00", "SPEAKER_01", "0", "mot", "MOT", "名", "a, b|c", None]

    def word(start):
        text = "".join(chance.choices(alphabet, k=chance.randint(1, 4)))
        return {"text": text, "start": start, "end": start + chance.random(), "status": "aligned"}

    def utterance():
        start = chance.random() * 300
        words = [word(start + index) for index in range(chance.randint(1, 6))]
        speaker = chance.choice(speakers)
        return {"speaker": speaker, "start": start, "end": words[-1]["end"], "words": words}

    for language in ["en", "de", None]:
        utterances = [utterance() for _ in range(500)]
        source = {"format": "saidwhen/1", "language": language, "utterances": utterances}
        (tmp_path / "in.json").write_text(json.dumps(source))
        run("convert", tmp_path / "in.json", tmp_path / "out.cha")
        assert len(validate(tmp_path / "out.cha").utterances) >= len(utterances)
