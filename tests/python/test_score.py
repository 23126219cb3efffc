"""`score`, which is `saidwhen wer`."""

import json
import pickle
from pathlib import Path

import pytest
import saidwhen

EXAMPLE = [Path(__file__).parents[2] / "examples" / name for name in ("ref.txt", "hyp.txt")]


def test_files_score_as_on_the_command_line(run):
    ours = saidwhen.score(*EXAMPLE, normalize="english", ignore=["the"], interval=True)
    flags = ["--normalize", "english", "--ignore", "the", "--interval", "--json"]
    assert ours.to_dict() == json.loads(run("wer", *EXAMPLE, *flags).stdout)
    assert ours.to_pandas()["errors"].sum() == ours.errors
    assert repr(ours).startswith(f"WER {ours.wer:.2%}")


def test_lists_score_with_the_same_options(tmp_path):
    found = saidwhen.score(
        ["OK, it's 20"], ["okay it is twenty"], normalize="english", substitutions={"ok": "okay"}
    )
    assert found.wer == 0
    assert found._repr_html_().startswith("<iframe sandbox")
    found.write_html(tmp_path / "page.html")
    assert "WER 0.00%" in (tmp_path / "page.html").read_text()
    assert saidwhen.normalize("Red,  kite!") == "red kite"


def test_systems_are_tested_against_each_other():
    found = saidwhen.score_systems(["a b"] * 20, [["a x"] * 20, ["a b"] * 20])
    assert [system["wer"] for system in found.systems] == [0.5, 0]
    assert found.comparisons[0]["p_value"] < 0.01
    assert len(found.to_pandas()) == 40


def test_nothing_is_left_out_in_silence(tmp_path):
    for name, text in {"r/a.txt": "x", "r/b.txt": "y", "r/c.ctm": "c 1 ?", "h/a.txt": "x"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    with pytest.warns(UserWarning) as caught:
        found = saidwhen.score(tmp_path / "r", tmp_path / "h")
    assert (found.missing, len(found.failures), len(caught)) == (["b"], 1, 2)


def test_errors_name_their_cause():
    with pytest.raises(FileNotFoundError, match="nowhere.txt"):
        saidwhen.score("nowhere.txt", EXAMPLE[1])
    with pytest.raises(ValueError, match="word, char, mixed"):
        saidwhen.score(*EXAMPLE, unit="letters")
    with pytest.raises(ValueError, match="a path for every side"):
        saidwhen.score(EXAMPLE[0], ["a"])
    with pytest.raises(TypeError, match="normalise"):
        saidwhen.score(*EXAMPLE, normalise="none")


def test_a_score_can_be_pickled(tmp_path):
    score = saidwhen.score({"u": "a b", "v": "c"}, {"u": "a x", "v": "c"})
    copy = pickle.loads(pickle.dumps(score))
    assert (copy.wer, copy.items[0]["id"], repr(copy)) == (1 / 3, "u", repr(score))
    copy.write_html(tmp_path / "a.html")
    assert "33.33%" in (tmp_path / "a.html").read_text()


def test_advice_names_keywords(tmp_path):
    table = tmp_path / "t.csv"
    table.write_bytes("id,text,whisper\nu1,café,cafe\n".encode("cp1252"))
    with pytest.raises(ValueError, match='encoding="windows-1252"'):
        saidwhen.score(table, table)
    with pytest.raises(ValueError, match="hyp_column="):
        saidwhen.score(table, table, encoding="cp1252")
    assert saidwhen.score(table, table, encoding="cp1252", hyp_column="whisper").wer == 1
    assert saidwhen.read(table, encoding="cp1252", column="whisper").text == "cafe"
