"""The review page, in a real browser. Making one downloads a model."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

EXAMPLES = Path(__file__).parents[1] / "examples"
DATA = re.compile(r'(?<=<script id="data" type="application/json">).*?(?=</script>)', re.S)
PIECE = re.compile(r'<script class="sound".*?</script>', re.S)
RATE = 16_000
MARKUP = "</script><img/src=x/onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page's text, alone in a folder. It may raise no error and fetch nothing."""
    page = browser.new_page(offline=True)
    trouble = []
    page.on("pageerror", trouble.append)
    page.on("console", trouble.append)
    page.on("request", lambda it: re.search(r"^blob:|page\.html$", it.url) or trouble.append(it))

    def show(html):
        (tmp_path / "page.html").write_text(html)
        page.goto((tmp_path / "page.html").as_uri(), timeout=120_000)
        expect(page.locator("#play")).to_have_text("Play", timeout=120_000)
        return page

    yield show
    page.close()
    assert not trouble


@pytest.fixture(scope="module")
def made(run, tmp_path_factory):
    """The example as a page and as JSON, from a format that browsers cannot play, since deleted."""
    folder = tmp_path_factory.mktemp("review")
    audio, text = folder / "a<b>&c.aiff", folder / "talk.csv"
    subprocess.run(["ffmpeg", "-v", "error", "-i", EXAMPLES / "harbour.mp3", audio], check=True)
    lines = (EXAMPLES / "harbour.txt").read_text().splitlines()
    lines[2] += f" {MARKUP}"
    rows = zip(["Ann", "<i>Bo</i>", "Ann"], lines, strict=True)
    text.write_text("speaker,text\n" + "".join(f'{name},"{line}"\n' for name, line in rows))
    run("align", audio, text, "-o", folder / "elsewhere/talk.html")
    timed = json.loads(run("align", audio, text).stdout)
    audio.unlink()
    return (folder / "elsewhere/talk.html").read_text(), [
        word for line in timed["utterances"] for word in line["words"]
    ]


def with_lines(html, lines, untranscribed=()):
    data = {"lines": lines, "untranscribed": untranscribed}
    return DATA.sub(lambda _: json.dumps(data), html, count=1)


def line(speaker, *words):
    """Each word is its text, start, end and status."""
    return {"speaker": speaker, "words": [[*word[:3], None, word[3]] for word in words]}


def seek(page, seconds):
    page.evaluate("time => { document.getElementById('whole').currentTime = time }", seconds)


def test_the_transcript_is_shown_by_speaker_as_text(show, made):
    page = show(made[0])
    assert page.locator(".word").all_text_contents() == [word["text"] for word in made[1]]
    assert made[1][-1]["text"] == MARKUP
    expect(page.locator(".speaker")).to_have_text(["Ann", "<i>Bo</i>", "Ann"])
    expect(page.locator("h1")).to_have_text("a<b>&c")
    expect(page.locator("img, i, b")).to_have_count(0)
    for status in ["aligned", "estimated", "unaligned"]:
        marked = page.locator(f".word.{status}").all_text_contents()
        assert marked == [word["text"] for word in made[1] if word["status"] == status]


def test_playing_lights_each_word_in_its_time(show, made):
    page = show(made[0])
    seek(page, 2.0)
    page.keyboard.press("Space")
    sample = """() => new Promise(done => {
        const seen = [], whole = document.getElementById("whole");
        const look = () => {
            const lit = document.querySelector(".lit");
            if (lit) seen.push([lit.textContent, whole.currentTime]);
            whole.currentTime > 5.5 ? done(seen) : requestAnimationFrame(look);
        };
        look();
    })"""
    seen = page.evaluate(sample)
    spans = {word["text"]: word for word in made[1]}
    assert len(dict(seen)) >= 3
    assert np.mean([spans[it]["start"] <= at <= spans[it]["end"] + 0.1 for it, at in seen]) > 0.8
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")


def test_a_click_plays_exactly_that_word(show, made):
    page = show(made[0])
    page.evaluate("""() => {
        const make = URL.createObjectURL;
        URL.createObjectURL = (blob) => make(window.latest = blob);
    }""")
    decode = ["ffmpeg", "-v", "error", "-i", EXAMPLES / "harbour.mp3", "-f", "s16le", "-"]
    truth = np.frombuffer(subprocess.check_output(decode), np.int16).astype(float)
    across_pieces = next(word for word in made[1] if word["end"] > 10)
    for word in [made[1][1], made[1][3], across_pieces]:
        page.locator(".word").nth(made[1].index(word)).click()
        expect(page.locator("#clip")).to_have_js_property("ended", True)
        expect(page.locator(".lit")).to_have_text(word["text"])
        heard = page.evaluate("async () => [...new Int16Array(await latest.arrayBuffer(), 44)]")
        spoken = truth[round(word["start"] * RATE) : round(word["end"] * RATE)]
        decibels = 10 * np.log10(np.sum(spoken**2) / np.sum((spoken - heard) ** 2))
        assert decibels > 20


def test_keys_visit_every_doubt_in_order(show, made):
    first = [
        ("one", 0, 1, "aligned"),
        ("two", 1, 2, "estimated"),
        ("ghost", None, None, "unaligned"),
    ]
    lines = [line("A", *first), line("B", ("five", 8, 9, "aligned"), ("six", 9, 10, "estimated"))]
    page = show(with_lines(made[0], lines, [[3, 7]]))
    expect(page.locator("#tally")).to_have_text("5 words · 2 doubtful · 1 untimed")
    gap = "4 s of speech that is not in the transcript"
    for key, text in [
        *zip("nnnnnp", ["two", "ghost", gap, "six", "two", "six"], strict=True),
        ("ArrowLeft", "five"),
        ("P", gap),
    ]:
        page.keyboard.press(key)
        expect(page.locator(".word.chosen")).to_have_text(text)
    page.click("#next")
    expect(page.locator("#chosen")).to_have_text("six · 0:09.000 to 0:10.000, doubtful")


def test_overlapping_speakers_are_both_lit(show, made):
    lines = [
        line("A", ("long", 0, 5, "aligned")),
        line("B", ("mm", 1, 2, "aligned"), ("yes", 3, 4, "aligned")),
    ]
    page = show(with_lines(made[0], lines))
    for seconds, lit in [(1.5, ["long", "mm"]), (2.5, ["long"]), (3.5, ["long", "yes"]), (6, [])]:
        seek(page, seconds)
        expect(page.locator(".lit")).to_have_text(lit)
    expect(page.locator("#next")).to_be_disabled()


def test_a_transcript_with_no_times_still_plays(show, made):
    page = show(with_lines(made[0], [line(None), line(None, ("lost", None, None, "unaligned"))]))
    page.locator("#overview").click()
    page.locator(".word").click()
    expect(page.locator("#clip")).to_have_js_property("paused", False)


def test_the_waveform_shows_sound_and_takes_clicks(show, made):
    page = show(made[0])
    size = page.locator("#detail").bounding_box()
    read = """box => {
        return [...document.getElementById("detail").getContext("2d").getImageData(...box).data];
    }"""
    pixels = page.evaluate(read, [0, 20, size["width"], 80])
    ink = np.reshape(pixels, (80, -1, 4))[..., 3].sum(0)
    speech, pause = (ink[int(size["width"] * seconds / 8) :][:20].sum() for seconds in (2.3, 3.9))
    assert speech > 5 * pause > 0
    page.locator("#detail").click(position={"x": size["width"] / 8, "y": 115})
    expect(page.locator(".word.chosen")).to_have_text("closes")


def stretched(html, hours):
    """The page with its first ten seconds looped, under three words a second on one line."""
    piece = PIECE.search(html)
    html = html[: piece.start()] + piece[0] * (360 * hours) + PIECE.sub("", html[piece.end() :])
    status = ["aligned"] * 49 + ["estimated"]
    words = [(f"w{n}", n / 3, (n + 1) / 3, status[n % 50]) for n in range(10_800 * hours)]
    return with_lines(html, [line("A", *words)])


def test_a_frame_does_no_more_work_in_an_hour_than_in_seconds(show, made):
    watch = """() => new Promise(done => {
        const counts = { frames: 0, strokes: 0, changes: 0 };
        for (const name of ["lineTo", "fillRect", "fillText"]) {
            const pen = CanvasRenderingContext2D.prototype, draw = pen[name];
            pen[name] = function (...given) { counts.strokes++; draw.apply(this, given); };
        }
        const observer = new MutationObserver(found => { counts.changes += found.length; });
        observer.observe(document.body, { subtree: true, attributes: true, childList: true });
        const count = () => ++counts.frames < 40 ? requestAnimationFrame(count) : done(counts);
        count();
    })"""
    work = []
    for html, seconds in [(made[0], 0), (stretched(made[0], 1), 3540.1)]:
        page = show(html)
        seek(page, seconds)
        page.keyboard.press("Space")
        work.append(page.evaluate(watch))
        page.keyboard.press("Space")
    assert work[1]["strokes"] < 1.5 * work[0]["strokes"]
    assert work[1]["changes"] < 5 * work[1]["frames"]

    expect(page.locator("#whole")).to_have_js_property("duration", 3600)
    seek(page, 1800.1)
    expect(page.locator(".lit")).to_have_text("w5400")
    expect(page.locator(".lit")).to_be_in_viewport()
    page.keyboard.press("n")
    expect(page.locator(".word.chosen")).to_have_text("w5449")
    expect(page.locator(".word.chosen")).to_be_in_viewport()
