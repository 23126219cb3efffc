"""`saidwhen wer` against jiwer and meeteval."""

import json
import random

import jiwer
import meeteval
import pytest


def sentence(rng, longest):
    return " ".join(rng.choices(["a", "b", "cd", "é", "efg"], k=rng.randint(0, longest)))


@pytest.mark.parametrize(
    ("unit", "process"), [("word", jiwer.process_words), ("char", jiwer.process_characters)]
)
def test_every_item_has_jiwers_errors(run, tmp_path, unit, process):
    rng = random.Random(1)
    sides = [[sentence(rng, 90) for _ in range(200)] for _ in "rh"]
    for name, lines in zip("rh", sides, strict=True):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
    found = json.loads(run("wer", "r", "h", "--json", "--unit", unit, cwd=tmp_path).stdout)
    for item, reference, hypothesis in zip(found["items"], *sides, strict=True):
        theirs = process(reference, hypothesis)
        assert item["errors"] == theirs.substitutions + theirs.deletions + theirs.insertions
        assert item["ref_length"] == len(theirs.references[0])


def test_cpwer_is_meetevals(run, tmp_path):
    rng = random.Random(2)
    paths = [tmp_path / "ref.stm", tmp_path / "hyp.stm"]
    for path in paths:
        lines = []
        for meeting in range(40):
            speakers = rng.randint(1, 6)
            for start in rng.sample(range(99), rng.randint(1, 12)):
                who = f"{rng.randint(1, 2)} s{rng.randrange(speakers)}"
                lines.append(f"m{meeting} {who} {start} {start + 2} x {sentence(rng, 8)}\n")
        rng.shuffle(lines)
        path.write_text("".join(lines))
    ours = json.loads(run("wer", *paths, "--cpwer", "--json").stdout)["cpwer"]
    theirs = meeteval.wer.cpwer(*map(str, paths))
    for meeting, rate in theirs.items():
        matched = [found for found in ours["assignment"] if found["item"] == meeting]
        assert sum(found["errors"] for found in matched) == rate.errors
    assert ours["wer"] == sum(theirs.values()).error_rate
