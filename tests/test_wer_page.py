"""The scoring report, in a real browser."""

import random
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def report(browser, run, tmp_path):
    """Scores texts and opens the page. It may raise no error and fetch nothing."""
    page = browser.new_page()
    trouble = []
    page.on("pageerror", trouble.append)
    page.on("console", trouble.append)
    page.on("request", lambda it: it.url.endswith("report.html") or trouble.append(it))

    def report(texts, *options):
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        run("wer", *texts, *options, "-o", "report.html", cwd=tmp_path)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield report
    page.close()
    assert not trouble


def test_items_come_worst_first_with_their_errors_marked(report):
    page = report({"ref": "u1 red kite\nu2 the blue jay\n", "hyp": "u1 red kite\nu2 blue day oh\n"})
    expect(page.locator(".rate")).to_have_text("WER 60.00%")
    expect(page.locator(".item .id")).to_have_text(["u2", "u1"])
    worst = page.locator(".item").first
    assert {"the", "jay"} <= set(worst.locator("del").all_inner_texts())
    assert {"day", "oh"} <= set(worst.locator("ins").all_inner_texts())


def test_search_finds_phrases_on_either_side_and_ids(report):
    page = report(
        {"ref": "u1 red kite\nu2 the blue jay\n", "hyp": "u1 red kit\nu2 the um blue jay\n"}
    )
    for query, ids in [
        ("The Blue", ["u2"]),
        ("red kit", ["u1"]),
        ("ja", ["u2"]),
        ("u1", ["u1"]),
        ("owl", []),
    ]:
        page.fill("#search", query)
        expect(page.locator(".item .id")).to_have_text(ids)
    page.fill("#search", "the blue")
    expect(page.locator("mark")).to_have_text(["the", "blue"])


def test_users_text_stays_text(report):
    word = "</script><b>bold</b>&amp;<!--"
    texts = {"<i>ref.stm": f"<u>m 1 <s>ann 0 1 a {word}\n<u>m 1 bob 1 2 b\n", "<i>hyp.txt": "a b"}
    page = report(texts, "--normalize", "none")
    expect(page.locator(".alignment del")).to_have_text(word)
    expect(page.locator("article")).to_contain_text("<s>ann")
    expect(page.locator("h1")).to_contain_text("<i>ref.stm")
    assert page.locator("i, s, u, td b, .alignment b").count() == 0


def test_each_hypothesis_has_its_own_view(report):
    page = report({"ref": "a b\nc d\n", "old": "a x\nc x\n", "new": "a b\nc d\n"})
    expect(page.locator(".alignment ins")).to_have_count(2)
    page.get_by_role("button", name="new").click()
    expect(page.locator(".rate:visible")).to_have_text("WER 0.00%")
    expect(page.locator(".alignment ins")).to_have_count(0)


def test_long_calls_are_drawn_only_when_opened(report):
    rng = random.Random(0)
    calls = [[f"w{rng.randrange(3000)}" for _ in range(8000)] for _ in range(44)]
    calls[7][7000] = "needle"
    heard = [[word if rng.random() > 0.1 else "huh" for word in call] for call in calls]

    def lines(calls):
        return "".join(f"call{n} {' '.join(call)}\n" for n, call in enumerate(calls))

    page = report({"ref": lines(calls), "hyp": lines(heard)})
    expect(page.locator(".item .plot")).to_have_count(44)
    assert page.locator("*").count() < 2000

    plot = page.locator(".item .plot").first
    plot.click(position={"x": plot.bounding_box()["width"] * 0.755, "y": 5})
    expect(page.locator(".here")).to_have_attribute("data-from", "6000")
    expect(page.locator(".here")).to_be_visible()

    page.fill("#search", "needle")
    expect(page.locator("#found")).to_have_text("1 found in 1 item")
    expect(page.locator(".item .id")).to_have_text(["call7"])
