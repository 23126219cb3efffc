"""`compare` and `retokenize`, against TalkBank's validator and jiwer."""

import json
import random
import re

import jiwer
import pytest
from batchalign.chat import CHATFile

HEAD = (
    "@UTF8\n@Begin\n@Languages:\teng\n@Participants:\tPAR Participant\n"
    "@ID:\teng|test|PAR|||||Participant|||\n"
)


def chat(lines):
    return HEAD + "".join(f"*PAR:\t{line}\n" for line in lines) + "@End\n"


def without(text, tiers):
    """The text without the lines, and their continuations, that open with one of `tiers`."""
    return re.sub(rf"^(?:{tiers}).*\n(?:\t.*\n)*", "", text, flags=re.MULTILINE)


def read(path):
    return path.read_bytes().decode()


@pytest.fixture
def references(corpus):
    paths = sorted((corpus / "chat-reference").rglob("*.cha"))
    assert paths
    return paths


@pytest.mark.parametrize("seed", range(5))
def test_compare_reports_standard_wer_and_shows_every_word(run, tmp_path, seed):
    chance = random.Random(seed)
    vocabulary = ["red", "kite", "blue", "jay", "flew", "home"]
    sides = [[chance.choices(vocabulary, k=chance.randint(1, 6)) for _ in range(20)] for _ in "gh"]
    for name, lines in zip(["gold.cha", "hyp.cha"], sides, strict=True):
        (tmp_path / name).write_text(chat(" ".join(line) + " ." for line in lines))
    done = run("compare", "gold.cha", "hyp.cha", "-o", "out.cha", "--json", cwd=tmp_path)
    gold, hypothesis = ([word for line in lines for word in line] for lines in sides)
    assert json.loads(done.stdout)["wer"] == jiwer.wer(" ".join(gold), " ".join(hypothesis))

    text = read(tmp_path / "out.cha")
    CHATFile.parse(text)
    tiers = [tier.split() for tier in re.findall(r"^%xsrep:\t(.*) \.$", text, re.MULTILINE)]
    assert [[w.lstrip("-") for w in tier if w[0] != "+"] for tier in tiers] == sides[0]
    assert [w.lstrip("+") for tier in tiers for w in tier if w[0] != "-"] == hypothesis


def test_compare_only_adds_its_tiers_to_real_files(run, tmp_path, references):
    output = tmp_path / "out.cha"
    for gold, hypothesis in zip(references, references[1:] + references[:1], strict=True):
        run("compare", gold, hypothesis, "-o", output)
        CHATFile.parse(read(output))
        assert without(read(output), "%xsrep|%xsmor") == without(read(gold), "%xsrep|%xsmor")


def halves(words):
    return [half for word in words for half in (word[:2], word[2:]) if half]


def pairs(words):
    return ["".join(words[at : at + 2]) for at in range(0, len(words), 2)]


def unrelated(_words):
    return ["tok"] * 3


def conllu(tokens):
    def row(number, token):
        head, relation = (0, "root") if number == 1 else (1, "flat:name")
        return f"{number}\t{token}\t{token}\tNOUN\t_\tNumber=Sing\t{head}\t{relation}\t_\t_\n"

    return "".join(row(number, token) for number, token in enumerate(tokens, 1)) + "\n"


def line(tokens):
    return " ".join(tokens) + "\n"


@pytest.mark.parametrize("tokenize", [halves, pairs, unrelated])
@pytest.mark.parametrize("form", [conllu, line])
def test_retokenize_keeps_real_files_valid(run, tmp_path, references, tokenize, form):
    marked, tokens, output = (tmp_path / name for name in ["marked.cha", "tokens", "out.cha"])
    changed = 0
    for source in references:
        # A file compared with itself lists the words that a tagger is given.
        run("compare", source, source, "-o", marked, "--exact")
        found = [
            re.search(r"^%xsrep:\t(.*)", utterance, re.MULTILINE)
            for utterance in read(marked).split("\n*")[1:]
        ]
        lines = [[w for w in m[1].split() if w[-1] not in ".?!"] if m else [] for m in found]
        tokens.write_text("".join(form(tokenize(words) if words else []) for words in lines))
        done = run("retokenize", source, tokens, "-o", output, "--mor", "--json")
        changed += json.loads(done.stdout)["changed"]
        try:
            CHATFile.parse(read(output))
        except ValueError as error:
            pytest.fail(f"{source}: {error}")
        touched = r"\*|%mor|%gra|%wor"
        assert without(read(output), touched) == without(read(source), touched)
    assert changed > 100
