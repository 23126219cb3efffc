"""TalkBank's own CHAT validator, as PyPI's batchalign embeds it."""

from __future__ import annotations

from pathlib import Path

from batchalign.chat import CHATFile


def validate(path: Path) -> CHATFile:
    """The parsed file. Raises ValueError, naming TalkBank's error codes, if it is invalid."""
    return CHATFile.parse(path.read_text(encoding="utf-8"))
