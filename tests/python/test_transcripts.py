"""Reading and writing."""

import dataclasses
import pickle

import numpy as np
import pytest
import saidwhen
from saidwhen import Transcript, Utterance, Word

TALK = Transcript(
    (Utterance((Word("red", 0.5, np.float32(1)), Word("kite", 1.0, 1.5)), "ANN", 0.5, 1.5),)
)
CHAT = (
    "@UTF8\n@Begin\n@Languages:\teng\n@Participants:\tCHI Target_Child\n"
    "*CHI:\t<more> [/] more juice .\n%com:\tpoints\n@End\n"
)


@pytest.mark.parametrize("format", ["json", "ctm", "stm", "srt", "vtt", "TextGrid", "eaf", "cha"])
def test_every_timed_format_comes_back(tmp_path, format):
    path = tmp_path / f"talk.{format}"
    TALK.write(path)
    (back,) = saidwhen.read(path).utterances
    assert (back.text.split()[-2:], back.start, back.end) == (["red", "kite"], 0.5, 1.5)
    assert path.read_text() == TALK.render(format, "talk")


def test_chat_keeps_what_the_model_does_not_hold():
    transcript = pickle.loads(pickle.dumps(saidwhen.parse(CHAT)))
    assert transcript.text == "more more juice"
    assert transcript.render("cha") == CHAT


def test_real_files_convert_as_on_the_command_line(corpus, run, tmp_path):
    for path in sorted(set((corpus / "formats").iterdir()) - {corpus / "formats/SOURCE.md"}):
        run("convert", path, tmp_path / "out.json")
        assert saidwhen.read(path).render("json") == (tmp_path / "out.json").read_text(), path


def test_a_transcript_tabulates_and_displays():
    assert TALK.to_pandas()[["speaker", "text", "end"]].values.tolist() == [
        ["ANN", "red", 1],
        ["ANN", "kite", 1.5],
    ]
    assert "&lt;unk&gt;" in saidwhen.parse("a <unk>")._repr_html_()


def test_errors_name_their_cause(tmp_path):
    with pytest.raises(ValueError, match="line 2"):
        saidwhen.parse("a 1 0 1 red\na 1 soon 1 kite\n", "ctm")
    with pytest.raises(ValueError, match="needs times"):
        saidwhen.parse("red kite").write(tmp_path / "out.srt")
    with pytest.raises(ValueError, match="docx"):
        TALK.write(tmp_path / "out.docx")
    assert not list(tmp_path.iterdir())


def test_chat_never_loses_its_tiers_in_silence(tmp_path):
    text = "@UTF8\n@Begin\n@Languages:\teng\n*MOT:\thello there .\n%com:\twaves\n@End\n"
    for name in ("v.cha", "v.cha.txt"):
        (tmp_path / name).write_text(text)
        chat = saidwhen.read(tmp_path / name)
        dataclasses.replace(chat, report={}).write(tmp_path / name)
        edited = dataclasses.replace(chat, utterances=(saidwhen.Utterance((saidwhen.Word("hi"),)),))
        with pytest.raises(ValueError, match="would lose"):
            edited.write(tmp_path / name)
        assert (tmp_path / name).read_text() == text
    assert edited.render("txt") == "hi\n"
    assert saidwhen.compare(chat, edited).report["deletions"] >= 1


def test_timed_json_comes_back_whole():
    words = (saidwhen.Word("wait—", 0, 1), saidwhen.Word("come", 2, 3, joined=True))
    given = saidwhen.Transcript((saidwhen.Utterance(words),), untranscribed=((4.0, 5.0),))
    copy = saidwhen.parse(given.render("json"))
    assert (copy.text, copy.words, copy.untranscribed) == ("wait—come", [*words], ((4, 5),))


def test_what_reading_warns_of_is_a_warning():
    with pytest.warns(UserWarning, match="line 3"):
        assert saidwhen.parse("WEBVTT\n\n00:02.000 --> 00:01.000\nhello\n").text == "hello"
