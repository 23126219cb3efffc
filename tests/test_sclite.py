"""`saidwhen sclite` against NIST's own, from Debian's sctk package."""

import random
import re
import subprocess

import pytest


@pytest.fixture(autouse=True)
def sctk(program):
    program("sctk")


def reports(arguments):
    """All, but for those with the times of characters, whose last digit may differ."""
    timed = "" if "ctm" in arguments and "-c" in arguments else "prf sgml"
    return f"{arguments} -o sum rsum pralign dtl spk {timed} stdout"


def both(run, folder, arguments):
    arguments = arguments.split()
    # On some input sclite loops, taking ever more memory.
    limited = ["prlimit", "--cpu=30", f"--as={1 << 30}", "sctk", "sclite", *arguments]
    theirs = subprocess.run(limited, cwd=folder, capture_output=True, check=True)
    return run("sclite", *arguments, cwd=folder).stdout, theirs.stdout.decode(errors="replace")


def assert_same(run, folder, arguments):
    """Every line of every report is equal, but for the date."""
    outputs = both(run, folder, arguments)
    ours, theirs = (re.sub(r'(ate: |_date=)"[^"]*"', "", text).splitlines() for text in outputs)
    assert any("| Sum" in line for line in ours)
    for number, (line, expected) in enumerate(zip(ours, theirs, strict=False)):
        assert line == expected, "\n".join(theirs[max(number - 8, 0) : number + 1])
    assert len(ours) == len(theirs)


def word(rng):
    text = "".join(rng.choices("abAé天", [8, 8, 1, 1, 1], k=rng.choice([1, 1, 2, 3])))
    return rng.choices(
        [text, f"{text}-", f"-{text}", f"{text}-b", f"({text})", f"({text}-)", f"(-{text})"],
        [24, 2, 1, 1, 3, 1, 1],
    )[0]


def marked_text(rng, length, alternations, depth=0):
    def item():
        if depth == 2 or rng.random() >= alternations:
            return word(rng)
        branches = [
            "@" if rng.random() < 0.25 else marked_text(rng, rng.randint(1, 3), 0.1, depth + 1)
            for _ in range(rng.randint(2, 3))
        ]
        return "{ " + " / ".join(branches) + " }"

    return " ".join(item() for _ in range(length))


def within_sclites_reach(text, rules):
    """With -c and -D, sclite can loop on optional words inside alternations."""
    if "-c" not in rules or "-D" not in rules:
        return text
    depth, kept = 0, []
    for piece in re.split(r"([{}]|<ALT_BEGIN>|<ALT_END>)", text):
        depth += (piece in ["{", "<ALT_BEGIN>"]) - (piece in ["}", "<ALT_END>"])
        kept.append(re.sub("[()]", "", piece) if depth else piece)
    return "".join(kept)


def write_trn(folder, texts):
    for name, side in zip(["ref.trn", "hyp.trn"], zip(*texts, strict=True), strict=True):
        lines = [f"{text} (s{index % 23}x-{index})\n" for index, text in enumerate(side)]
        (folder / name).write_text("".join(lines))


TRN = "-r ref.trn trn -h hyp.trn trn"
RULES = ["", "-D", "-F", "-D -F -s", "-c", "-c -D -F", "-c DH", "-c NOASCII DH -D -F"]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("alternations", [0, 0.15])
def test_random_trn(run, tmp_path, rules, alternations):
    rng = random.Random(f"{rules}{alternations}")
    lengths = [rng.choice([4, 12]) for _ in range(300)] + [120] * 2
    texts = [
        [
            within_sclites_reach(marked_text(rng, rng.randint(0, most), share), rules)
            for share in (alternations, alternations / 3)
        ]
        for most in lengths
    ]
    write_trn(tmp_path, texts)
    assert_same(run, tmp_path, reports(f"{TRN} -i rm -e utf-8 {rules}"))


@pytest.mark.parametrize("rules", ["-c", "-c NOASCII"])
def test_characters_are_bytes_without_an_encoding(run, tmp_path, rules):
    rng = random.Random(rules)
    write_trn(tmp_path, [[marked_text(rng, 5, 0) for _ in range(2)] for _ in range(100)])
    assert_same(run, tmp_path, f"{TRN} -i wsj {rules} -o sum rsum stdout")


@pytest.mark.parametrize("rules", ["", "-D -F", "-s -D -F -c NOASCII DH", "-c"])
@pytest.mark.parametrize("confidences", [False, True])
def test_random_stm_and_ctm(run, tmp_path, rules, confidences):
    rng = random.Random(f"{rules}{confidences}")
    stm, ctm = [], []
    for source in ["one A", "one B", "two A"]:
        start = 0.5
        for _ in range(60):
            end = start + rng.randint(1, 30) / 10
            text = marked_text(rng, rng.randint(0, 8), 0.1)
            text = "IGNORE_TIME_SEGMENT_IN_SCORING" if rng.random() < 0.1 else text
            stm.append(f"{source} S{rng.randint(1, 7)} {start:.2f} {end:.2f} <O,M> {text}\n")
            start = max(start, end + rng.choice([-0.5, 0, 0, 0.4]))
        time = 0.0
        while time < start + 1:
            duration = rng.randint(1, 6) / 10
            lines = [
                f"{source} {time:.2f} {duration:.2f} {word(rng)}"
                + (f" {rng.random():.2f}\n" if confidences else "\n")
                for _ in range(2)
            ]
            begin, between, end = (f"{source} * * <ALT{x}>\n" for x in ["_BEGIN", "", "_END"])
            ctm += [begin, lines[0], between, lines[1], end] if rng.random() < 0.05 else lines[:1]
            time += duration + rng.choice([0, 0, 0.1, 1])
    (tmp_path / "ref.stm").write_text(within_sclites_reach("".join(stm), rules))
    (tmp_path / "hyp.ctm").write_text(within_sclites_reach("".join(ctm), rules))
    assert_same(run, tmp_path, reports(f"-r ref.stm stm -h hyp.ctm ctm -e utf-8 {rules}"))


@pytest.mark.parametrize("rules", ["", "-D -F", "-c NOASCII DH -D -F", "-c"])
@pytest.mark.parametrize(
    "files",
    [
        "tests.ref trn -h tests.hyp trn -i spu_id",
        "lvc_ref.stm stm -h lvc_hyp.ctm ctm",
        "lvc_ref.stm stm -h lvc_hypc.ctm ctm",
        "lvc_refe.stm stm -h lvc_hyp.ctm ctm",
        "lvc_refe.stm stm -h lvc_hypc.ctm ctm",
        "lvc_refm.stm stm -h lvc_hypm.ctm ctm",
        "lvc_refr.stm stm -h lvc_hypr.ctm ctm",
        "test.cantonese.stm stm -h test.cantonese.ctm ctm -e utf-8",
        "test.turkish.ref trn -h test.turkish.hyp trn -i spu_id -e utf-8 babel_turkish",
    ],
)
def test_nists_own_inputs(run, corpus, files, rules):
    assert_same(run, corpus / "sctk", reports(f"-r {files} {rules}"))


@pytest.mark.parametrize("rules", ["", "-D -F"])
def test_ctm_against_ctm(run, corpus, rules):
    arguments = f"-r tima_ref.ctm ctm -h tima_hyp.ctm ctm {rules} -o sum rsum stdout"
    assert_same(run, corpus / "sctk", arguments)


def test_librispeech(run, corpus, tmp_path):
    for side in ["ref", "hyp"]:
        lines = (corpus / f"librispeech-wer/{side}.txt").read_text().splitlines()
        fields = (line.partition(" ") for line in lines)
        (tmp_path / f"{side}.trn").write_text("".join(f"{t}\t({id})\n" for id, _, t in fields))
    assert_same(run, tmp_path, f"{TRN} -i rm -o all dtl stdout")


def test_a_whole_call(run, corpus, tmp_path):
    calls = corpus / "earnings21"
    name = min((calls / "ref").iterdir(), key=lambda path: path.stat().st_size).name
    texts = [(calls / side / name).read_text() for side in ["ref", "hyp/google"]]
    write_trn(tmp_path, [[" ".join(text.split()) for text in texts]])
    assert_same(run, tmp_path, f"{TRN} -i rm -F -o all stdout")


def test_sclite_reads_our_sgml(run, tmp_path):
    rng = random.Random(0)
    write_trn(tmp_path, [[marked_text(rng, 6, 0.1) for _ in range(2)] for _ in range(50)])
    sgml, table = (
        run("sclite", *TRN.split(), "-D", "-o", report, "stdout", cwd=tmp_path).stdout
        for report in ["sgml", "rsum"]
    )
    command = ["sctk", "sclite", "-P", "-o", "rsum", "stdout"]
    piped = subprocess.run(command, input=sgml, capture_output=True, text=True, check=True)
    assert piped.stdout == table
