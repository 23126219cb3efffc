"""The review page from Python. tests/test_review.py tests the page itself."""

import numpy as np
import pytest
import saidwhen
from playwright.sync_api import expect, sync_playwright

TONE = np.sin(np.arange(16_000) / 5) / 2


def test_any_timed_transcript_plays_in_a_notebook(program):
    timed = saidwhen.parse("talk 1 0.1 0.3 red\ntalk 1 0.5 0.3 kite\n", "ctm")
    timed.report.update(untranscribed=[[1.2, 1.9]], warnings=["<b>careful</b>"])
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.set_content(saidwhen.review(TONE, timed, sample_rate=8000)._repr_html_())
        inner = page.frame_locator("iframe")
        expect(inner.locator("#clock")).to_have_text("0:00.0 / 0:02")
        expect(inner.locator(".warning")).to_have_text("Warning: <b>careful</b>")
        expect(inner.locator(".untranscribed")).to_have_count(1)
        inner.get_by_text("kite").click()
        expect(inner.locator("#clip")).to_have_js_property("ended", True)


def test_it_is_written_anywhere_but_over_an_input(tmp_path):
    (tmp_path / "a.ctm").write_text("talk 1 0.1 0.3 red\n")
    review = saidwhen.review(TONE, tmp_path / "a.ctm")
    review.write(tmp_path / "new/a.html")
    assert (tmp_path / "new/a.html").read_text() == review.html
    with pytest.raises(ValueError, match="also an input"):
        review.write(tmp_path / "a.ctm")


def test_a_recording_too_long_for_a_browser_is_refused():
    with pytest.raises(ValueError, match="at most 4 hours"):
        saidwhen.review(np.zeros(14_401 * 1000, "f4"), saidwhen.parse("red"), sample_rate=1000)
