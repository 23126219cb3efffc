"""Timing words in audio. All but the first tests download a model."""

import json
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pytest
import saidwhen
import soundfile

AUDIO, TEXT = (Path(__file__).parents[2] / "examples" / it for it in ("harbour.mp3", "harbour.txt"))
LETTERS = "_|abcdefghijklmnopqrstuvwxyz"


def planted(frames):
    """Log-probabilities that all but spell `frames`, with `_` as the blank."""
    return np.log(
        np.where(np.array(list(frames))[:, None] == np.array(list(LETTERS)), 0.973, 0.001)
    )


def test_emissions_of_ones_own_need_no_model():
    log_probs = planted("_" * 50 + "r_e_d_|" + "_" * 43 + "k_i_t_e" + "_" * 43)
    aligner = saidwhen.Aligner(model="no/such-model")
    for vocabulary in [list(LETTERS), {letter: n for n, letter in enumerate(LETTERS)}]:
        words = aligner.align_emissions(log_probs, vocabulary, "Red kite.").words
        assert [(word.text, word.status) for word in words] == [
            ("Red", "aligned"),
            ("kite.", "aligned"),
        ]
        assert [word.start for word in words] == pytest.approx([1, 2], abs=0.15)
    with pytest.raises(ValueError, match="28 classes"):
        aligner.align_emissions(log_probs, ["_", "a"], "a")


def test_bad_inputs_name_their_cause():
    with pytest.raises(FileNotFoundError, match="nowhere.wav"):
        saidwhen.align("nowhere.wav", TEXT)
    with pytest.raises(FileNotFoundError, match="no such.txt"):
        saidwhen.align(AUDIO, "no such.txt")
    with pytest.raises(ValueError, match="one or two axes"):
        saidwhen.align(np.zeros((2, 2, 2)), TEXT)
    with pytest.raises(ValueError, match="ctc, whisper"):
        saidwhen.Aligner(engine="hmm")


@pytest.fixture(scope="module")
def aligner():
    return saidwhen.Aligner()


@pytest.fixture(scope="module")
def timed(aligner):
    return aligner.align(AUDIO, TEXT)


def test_a_file_aligns_as_on_the_command_line(run, timed):
    expected = json.loads(run("align", AUDIO, TEXT).stdout)["utterances"]
    assert [it["words"] for it in timed.to_dict()["utterances"]] == [it["words"] for it in expected]
    assert timed.report["aligned"] == (timed.to_pandas()["status"] == "aligned").sum()


def test_samples_and_a_string_align_as_files_do(aligner, timed):
    decode = ["ffmpeg", "-i", AUDIO, "-f", "s16le", "-ar", "44100", "-ac", "2", "-"]
    samples = np.frombuffer(subprocess.run(decode, capture_output=True, check=True).stdout, "<i2")
    again = aligner.align(samples.reshape(-1, 2), TEXT.read_text(), sample_rate=44100)
    gaps = [
        abs(one.start - other.start) for one, other in zip(again.words, timed.words, strict=True)
    ]
    assert np.median(gaps) < 0.03


def test_chat_keeps_its_other_tiers(aligner):
    text = saidwhen.read(TEXT).render("cha").replace("@End", "%com:\tby the quay\n@End")
    written = aligner.align(AUDIO, saidwhen.parse(text)).render("cha")
    assert "%com:\tby the quay" in written and "%wor:" in written


def test_transcribe_hears_the_words_and_times_them():
    heard = saidwhen.transcribe(AUDIO, model="openai/whisper-tiny")
    assert heard.language == "en"
    assert saidwhen.score([TEXT.read_text()], [heard.text], normalize="english").wer < 0.25
    assert all(0 <= word.start <= word.end <= heard.report["duration"] for word in heard.words)


def test_a_pickled_aligner_hears_an_inverted_channel_at_a_float_rate():
    samples, rate = soundfile.read(AUDIO, dtype="float32")
    aligner = pickle.loads(pickle.dumps(saidwhen.Aligner(language="en")))
    timed = aligner.align(np.stack([samples, -samples]), TEXT, sample_rate=float(rate))
    assert (timed.report["aligned"], timed.language) == (31, "en")
