"""Runs the manual's commands and Python examples, on files of the names that it uses."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SPOKEN = (ROOT / "examples/harbour.txt").read_text()
# These need a GPU, a running cluster or a model of the reader's own.
NOT_RUN = ('device="cuda"', "--address", "from_pretrained(name)")


def chat(*lines, media=None):
    headers = ["@UTF8", "@Begin", "@Languages:\teng", "@Participants:\tCHI Child, MOT Mother"]
    headers += ["@ID:\teng|demo|CHI|||||Child|||", "@ID:\teng|demo|MOT|||||Mother|||"]
    headers += [f"@Media:\t{media}, audio"] if media else []
    return "\n".join([*headers, *lines, "@End", ""])


def ctm(recording, text):
    return "".join(f"{recording} A {i / 2} 0.4 {word}\n" for i, word in enumerate(text.split()))


VISIT = [
    "the harbour gate closes at seven so please be early",
    "bring forty two dollars a warm coat and your own lunch",
    "if the wind drops we will sail past the old lighthouse",
]
VISIT_CHAT = chat(*(f"*MOT:\t{line} ." for line in VISIT))
CONLLU = "\n".join(
    "".join(f"{i}\t{w}\t{w}\tX\t_\t_\t{min(i - 1, 1)}\tdep\t_\t_\n" for i, w in enumerate(words, 1))
    for words in map(str.split, VISIT)
)
ABROAD = {
    "visita.mp3": ("es", "buenos días vamos a comer en la casa de mi madre"),
    "vortrag.mp3": ("de", "guten Morgen wir sprechen heute über das Wetter"),
}
RECORDINGS = "talk.mp3 visit.wav visita.m4a one.wav two.wav corpus/a.mp3 calls/a.mp3"
FILES = {
    "talk.txt one.txt two.txt corpus/a.txt": SPOKEN,
    "visit.cha gold.cha asr.cha gold/a.cha asr/a.cha": VISIT_CHAT,
    "sessions/a.cha sessions/a.gold.cha": chat("*CHI:\tmore juice . \x15100_900\x15", media="a"),
    "visita.cha": chat(f"*MOT:\t{ABROAD['visita.mp3'][1]} .").replace("eng", "spa"),
    "vortrag.txt": ABROAD["vortrag.mp3"][1],
    "tokens.txt": "\n".join(VISIT).replace("lighthouse", "light house"),
    "tagged.conllu": CONLLU,
    "tea.cha": chat("*MOT:\tdo you want more juice ?", "*CHI:\t+< yeah ."),
    "tea.ctm": ctm("tea", "do you want more juice yeah"),
    "snack.cha": chat(
        "*CHI:\tmore juice . \x15100_900\x15", "*MOT:\tno more juice .", media="snack"
    ),
    "ref.txt references/a.txt": "red kite\n",
    "hyp.txt hypotheses/a.txt": "red bite\n",
    "ref.trn new.trn": "red kite (a-1)\nblue jay (a-2)\n",
    "hyp.trn old.trn": "red bite (a-1)\nblue jay (a-2)\n",
    "ref.stm": "call7 A ann 0 2 red kite\n",
    "hyp.ctm": ctm("call7", "red bite"),
    "words.ctm": ctm("call7", "red kite") + ctm("call8", "blue jay"),
    "whisper.json": '{"segments": [{"start": 0, "end": 1, "text": " Red kite."}]}',
    "captions.vtt": "WEBVTT\n\n00:00.000 --> 00:01.000\nRed kite.\n",
    "notes.txt": "The colour of the kite.\n\nA color chart, and Colour\n",
    "scores/.keep": "",
}


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    return [block for block in found if language == "sh" or not needs_more(block)]


def needs_more(text):
    return any(mark in text for mark in NOT_RUN)


def commands():
    """Each command, with the output shown for it if any."""
    for page in PAGES:
        for line in "".join(blocks(page, "sh")).splitlines():
            line = line.replace("cargo run --release --", "saidwhen")
            if line.startswith("saidwhen") and not needs_more(line):
                yield pytest.param(line, None, id=f"{page.stem}: {line.split('#')[0].strip()}")
        for shown in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
            line, output = shown.split("\n", 1)
            yield pytest.param(line, output, id=f"{page.stem}: {line}")


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    contents = {names: text.encode() for names, text in FILES.items()}
    # A recording's format is told from its contents, so one file serves under every name.
    contents[RECORDINGS] = (ROOT / "examples/harbour.mp3").read_bytes()
    for names, content in contents.items():
        for name in names.split():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content)
    for name, (voice, text) in ABROAD.items():
        speak = ["espeak-ng", "-v", voice, "-s", "140", "-w", tmp_path / name, text]
        subprocess.run(speak, check=True)
    return tmp_path


@pytest.mark.parametrize(("line", "shown"), list(commands()))
def test_a_command_runs(binary, folder, line, shown):
    program, *args = shlex.split(line, comments=True)
    if args[0] == "transcribe" or args[1] in ABROAD:
        # The default model is six times the size.
        args += ["--model", "openai/whisper-tiny"]
    program = binary if program == "saidwhen" else Path(sys.executable).with_name(program)
    done = subprocess.run([program, *args], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    if shown is not None:
        assert done.stdout == shown
    elif "-o" in args and args[0] != "sclite":
        assert os.path.getsize(folder / args[args.index("-o") + 1])


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.stem)
def test_the_python_examples_run(folder, page):
    script = "\n".join(blocks(page, "python"))
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
