"""Alignments as text, laid out as jiwer lays them out."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ._display import SHOWN_ROWS
from ._measures import CharacterOutput, WordOutput, _Output

MARGINS = ("REF: ", "HYP: ", "     ")
MARKS = {"equal": " ", "substitute": "S", "delete": "D", "insert": "I"}


def visualize_alignment(
    output: WordOutput | CharacterOutput,
    show_measures: bool = True,
    skip_correct: bool = True,
    line_width: int | None = None,
) -> str:
    """Each reference above its hypothesis, with errors marked, then the measures."""
    parts = list(_blocks(output, skip_correct, line_width))
    return "\n".join([*parts, _summary(output)] if show_measures else parts)


def preview(output: _Output) -> str:
    """The measures, and as much of the alignments as suits a notebook."""
    blocks = list(islice(_blocks(output, True, 100), 2 * SHOWN_ROWS + 1))
    return "\n".join(
        [_summary(output), *blocks[: 2 * SHOWN_ROWS], "…" * (len(blocks) > 2 * SHOWN_ROWS)]
    )


def _blocks(output: _Output, skip_correct: bool, line_width: int | None) -> Iterator[str]:
    gap = "" if isinstance(output, CharacterOutput) else " "

    def block(columns: list[tuple[str, str, str]]) -> str:
        lines = (
            margin + "".join(it[row] + gap for it in columns) for row, margin in enumerate(MARGINS)
        )
        return "".join(line.removesuffix(gap) + "\n" for line in lines)

    for index, chunks in enumerate(output.alignments):
        if skip_correct and all(chunk.type == "equal" for chunk in chunks):
            continue
        yield f"=== SENTENCE {index + 1} ===\n"
        columns: list[tuple[str, str, str]] = []
        used = len(MARGINS[0])
        for kind, said, heard in output._columns(index):
            width = max(len(said or ""), len(heard or ""))
            if line_width is not None and columns and used + width > line_width:
                yield block(columns)
                columns, used = [], len(MARGINS[0])
            said, heard = ("*" * width if it is None else it.rjust(width) for it in (said, heard))
            columns.append((said, heard, MARKS[kind].rjust(width)))
            used += width + len(gap)
        yield block(columns)


def _summary(output: _Output) -> str:
    counts = ("substitutions", "deletions", "insertions", "hits")
    rates = ("cer",) if isinstance(output, CharacterOutput) else ("mer", "wil", "wip", "wer")
    return (
        f"=== SUMMARY ===\nnumber of sentences: {len(output.references)}\n"
        + " ".join(f"{name}={getattr(output, name)}" for name in counts)
        + "\n\n"
        + "".join(f"{name}={getattr(output, name):.2%}\n" for name in rates)
    )
