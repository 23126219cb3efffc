"""jiwer's functions, against jiwer."""

import dataclasses
import pickle
import random

import jiwer
import numpy as np
import pandas
import pytest
import saidwhen

WORDS = ["a", "b", "ab", "Né", "we're", "好", "x,"]
GAPS = [" "] * 12 + ["  ", "\t", "\n", " \t", "\u00a0", "\u3000\x1c"]


def pairs(count):
    rng = random.Random(0)

    def damaged(tokens):
        return "".join(
            it if rng.random() < 0.8 else rng.choice(["", *WORDS, *GAPS]) for it in tokens
        )

    for _ in range(count):
        gaps = rng.choice([GAPS, " "])
        lengths = rng.choices([0, 1, 5, 20, 150], k=rng.randint(1, 3))
        spoken = [
            [it for _ in range(n) for it in (rng.choice(WORDS), rng.choice(gaps))] for n in lengths
        ]
        sides = [[damaged(tokens) for tokens in spoken] for _ in "rh"]
        yield [side[0] for side in sides] if rng.random() < 0.3 else sides


def chunks(output):
    return [[dataclasses.astuple(chunk) for chunk in each] for each in output.alignments]


def test_wer_and_cer_always_equal_jiwers():
    for pair in [*pairs(1000), ([], []), ([], "a"), ("", "a b"), (["a"], "a")]:
        assert saidwhen.wer(*pair) == jiwer.wer(*pair), pair
        assert saidwhen.cer(*pair) == jiwer.cer(*pair), pair


@pytest.mark.parametrize("name", ["process_words", "process_characters"])
def test_everything_is_jiwers_when_the_alignment_is(name):
    same = 0
    for pair in pairs(300):
        ours, theirs = getattr(saidwhen, name)(*pair), getattr(jiwer, name)(*pair)
        assert (ours.references, ours.hypotheses) == (theirs.references, theirs.hypotheses)
        if chunks(ours) != chunks(theirs):
            continue
        same += 1
        assert dataclasses.asdict(ours) == dataclasses.asdict(theirs)
        for options in [{}, {"skip_correct": False, "show_measures": False}, {"line_width": 30}]:
            assert saidwhen.visualize_alignment(ours, **options) == jiwer.visualize_alignment(
                theirs, **options
            )
        if name == "process_words":
            for rate in ["mer", "wil", "wip"]:
                assert getattr(saidwhen, rate)(*pair) == getattr(theirs, rate)
    assert same > 250


@pytest.mark.parametrize(
    "transform", [jiwer.wer_standardize, jiwer.wer_contiguous, jiwer.cer_default]
)
def test_jiwers_transforms_work_on_either_side(transform):
    for pair in pairs(30):
        both = {"reference_transform": transform, "hypothesis_transform": transform}
        assert saidwhen.wer(*pair, **both) == jiwer.wer(*pair, **both)
    one = {"hypothesis_transform": transform}
    assert saidwhen.cer("a b", "A b", **one) == jiwer.cer("a b", "A b", **one)


def test_any_column_of_strings_will_do():
    for column in [tuple, np.array, pandas.Series, iter]:
        assert saidwhen.wer(column(["a b", "c d"]), column(["a b", "c"])) == 0.25


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["a", "b"], ["a"]), "2 references but 1 hypotheses"),
        (("a", None), "hypothesis must be a string"),
        ((["a", float("nan")], ["a", "b"]), "reference must be a string"),
        (("a", "a", lambda it: it), "list of lists"),
    ],
)
def test_bad_arguments_are_value_errors(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        saidwhen.wer(*arguments)


def test_an_output_pickles_tabulates_and_displays():
    output = saidwhen.process_words("a <b>", "a")
    assert pickle.loads(pickle.dumps(output)) == output
    assert list(output.to_pandas()["type"]) == ["equal", "delete"]
    assert "&lt;b&gt;" in output._repr_html_()


@pytest.mark.parametrize(
    "measure", [saidwhen.wer, saidwhen.mer, lambda *it: saidwhen.score(*it).wer]
)
def test_keys_and_column_names_are_never_scored(measure):
    assert measure({"u": "a b"}, {"u": "x y"}) == 1
    assert measure({1: "a", 2: "b"}, {2: "b", 1: "a"}) == 0
    table = pandas.DataFrame({"text": ["a", "b"]})
    for sides in [
        (table, table),
        ({"a"}, {"a"}),
        ({"u": "a"}, ["u"]),
        ({"u": "a"}, {"v": "a"}),
        (table.text, table.text[::-1]),
    ]:
        with pytest.raises(ValueError, match="table|set|dictionar|key|id|labels"):
            measure(*sides)
    assert measure(table.text, table.text) == 0
