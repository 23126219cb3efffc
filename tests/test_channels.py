"""Talkers on channels of their own, in synthetic speech."""

import json
import subprocess

import numpy as np
import pytest
import saidwhen
import soundfile
from sounds import ffmpeg

RATE = 16_000
# Each turn's speaker, voice, start and words. The second is said wholly over the first.
TURNS = [
    ("ANN", "en-us+f3", 0.5, "we should paint the old garden fence before the winter comes"),
    ("BOB", "en-gb", 1.5, "yellow would be cheerful"),
    ("BOB", "en-gb", 5.5, "and the shed needs a new window"),
]
CHANNELS = {"ANN": 1, "BOB": 0}
SMALL = ("--model", "facebook/wav2vec2-base-960h")


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    folder, sides = tmp_path_factory.mktemp("call"), np.zeros((9 * RATE, 2))
    for speaker, voice, start, text in TURNS:
        subprocess.run(["espeak-ng", "-v", voice, "-w", folder / "raw.wav", text], check=True)
        ffmpeg("-y", "-i", folder / "raw.wav", "-ar", RATE, folder / "turn.wav")
        sound = soundfile.read(folder / "turn.wav")[0]
        sides[int(start * RATE) :][: len(sound), CHANNELS[speaker]] = 0.8 * sound
    soundfile.write(folder / "call.wav", sides + 0.05 * sides[:, ::-1], RATE)
    soundfile.write(folder / "stereo.wav", sides.sum(1, keepdims=True) * [0.5, 0.3], RATE)
    rows = "".join(f"{speaker}\t{text}\n" for speaker, _, _, text in TURNS)
    (folder / "call.tsv").write_text("speaker\ttext\n" + rows)
    return folder


def assert_timed(done):
    lines = json.loads(done.stdout)["utterances"]
    assert [line["start"] for line in lines] == pytest.approx([it[2] for it in TURNS], abs=0.1)
    assert np.mean([word["status"] == "aligned" for it in lines for word in it["words"]]) > 0.75
    assert "leaves out" not in done.stderr


def test_each_speaker_is_found_and_timed_on_their_channel(run, call):
    done = run("align", call / "call.wav", call / "call.tsv")
    assert "ANN on channel 2, BOB on channel 1" in done.stderr
    assert_timed(done)
    samples = soundfile.read(call / "call.wav")[0]
    assert saidwhen.align(samples, call / "call.tsv").report["channels"] == {"ANN": 2, "BOB": 1}


def test_ordinary_stereo_and_the_mix_are_heard_once(run, call):
    for audio, *options in [("stereo.wav",), ("call.wav", "--channel", "MIX")]:
        assert "channel" not in run("align", call / audio, call / "call.tsv", *options).stderr


@pytest.mark.parametrize("names", ["AB", "12"])
def test_an_stm_says_the_channels(run, call, tmp_path, names):
    rows = (
        f"call {names[CHANNELS[it[0]]]} {it[0]} {it[2]} {it[2] + 3.4} {it[3]}\n" for it in TURNS
    )
    (tmp_path / "call.stm").write_text("".join(rows))
    done = run("align", call / "call.wav", tmp_path / "call.stm")
    assert "ANN on channel 2, BOB on channel 1" in done.stderr
    assert_timed(done)


def test_a_chosen_channel_is_all_that_is_heard(run, call, tmp_path):
    (tmp_path / "bob.txt").write_text(TURNS[1][3] + "\n" + TURNS[2][3])
    done = run("align", call / "call.wav", tmp_path / "bob.txt", "--channel", 1)
    starts = [line["start"] for line in json.loads(done.stdout)["utterances"]]
    assert starts == pytest.approx([1.5, 5.5], abs=0.1)
    done = run("align", call / "call.wav", tmp_path / "bob.txt", "--channel", 3, *SMALL, status=2)
    assert "there is no channel 3: the recording has 2" in done.stderr


def test_transcribe_makes_each_channel_a_speaker(run, call):
    def heard(*options):
        model = "--model", "openai/whisper-base"
        done = run("transcribe", call / "call.wav", "--to", "json", *model, *options)
        lines = json.loads(done.stdout)["utterances"]
        return {(it["speaker"], w["text"].lower().strip(".,")) for it in lines for w in it["words"]}

    words = heard("--language", "en")
    assert {("CH2", "garden"), ("CH1", "window")} <= words
    assert not {("CH1", "winter"), ("CH2", "window")} & words
    assert (None, "window") in heard("--language", "en", "--channel", 1)
