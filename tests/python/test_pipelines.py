"""`distance`, `utr`, `compare` and `retokenize` give what their commands give."""

import json

import pytest
import saidwhen


def chat(*lines):
    header = "@UTF8\n@Begin\n@Languages:\teng\n@Participants:\tMOT Mother, CHI Target_Child\n"
    return header + "".join(f"{line}\n" for line in lines) + "@End\n"


TALK = chat("*MOT:\tbye .", "%com:\twaves", "*CHI:\tbye mummy , don't go .")
HEARD = "t 1 0 .3 bye\nt 1 .9 .3 bye\nt 1 1.2 .5 mummy\nt 1 1.7 .3 don't\nt 1 2 .2 go\n"


@pytest.fixture
def talk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talk.cha").write_text(TALK)
    (tmp_path / "talk.ctm").write_text(HEARD)
    return tmp_path / "talk.cha"


def test_distance():
    assert [saidwhen.distance("intention", "execution", sub_cost=it) for it in (1, 2)] == [5, 8]
    assert [saidwhen.distance("ca", "abc", transpose=it) for it in ("osa", "damerau")] == [3, 2]
    assert saidwhen.distance("a red kite", "a kite", words=True) == 1
    with pytest.raises(ValueError, match="cost"):
        saidwhen.distance("a", "b", sub_cost=-1)


def test_utr(run, talk):
    timed = saidwhen.utr(talk, "talk.ctm")
    assert [(it.start, it.end) for it in timed.utterances] == [(0, 0.3), (0.9, 2.2)]
    assert timed.render("cha") == run("utr", talk, "talk.ctm").stdout
    assert timed.report == json.loads(run("utr", talk, "talk.ctm", "--json").stdout)
    assert saidwhen.utr(saidwhen.parse(TALK), saidwhen.parse(HEARD, "ctm"), "global") == timed
    assert talk.read_text() == TALK
    with pytest.raises(ValueError, match="only two-pass"):
        saidwhen.utr(talk, "talk.ctm", fuzzy=0.9)
    with pytest.raises(ValueError, match="no times"):
        saidwhen.utr(talk, saidwhen.parse("bye bye"))


def test_compare(run, talk):
    other = talk.with_name("other.cha")
    other.write_text(TALK.replace("mummy", "daddy"))
    found = saidwhen.compare(talk, saidwhen.read(other))
    run("compare", talk, other, "-o", "out.cha")
    assert found.transcript.render("cha") == talk.with_name("out.cha").read_text()
    assert (found.substitutions, found.to_pandas()["deletions"].sum()) == (1, 1)


def test_retokenize(run, talk):
    lines = ["bye .", "bye mummy , do n't go ."]
    talk.with_name("tokens").write_text("\n".join(lines))
    run("retokenize", talk, "tokens", "-o", "out.cha")
    for tokens in ["tokens", lines, [line.split() for line in lines]]:
        assert (
            saidwhen.retokenize(talk, tokens).render("cha") == talk.with_name("out.cha").read_text()
        )
    with pytest.raises(ValueError, match="2 utterances"):
        saidwhen.retokenize(talk, lines[:1])
