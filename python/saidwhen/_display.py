"""Results as tables: for pandas, and for a notebook."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from html import escape
from importlib import import_module
from itertools import islice
from typing import Any

SHOWN_ROWS = 30


class Tabular:
    """A result that is a list of rows."""

    def records(self) -> list[dict[str, Any]]:
        """One dictionary for each row, as `pandas.DataFrame` and `polars.DataFrame` take them."""
        raise NotImplementedError

    def to_pandas(self) -> Any:
        """`records()` as a pandas DataFrame."""
        return import_module("pandas").DataFrame(self.records())

    def _repr_html_(self) -> str:
        records = self.records()
        return table(records, len(records))


def table(records: Iterable[Mapping[str, object]], total: int) -> str:
    """The first rows as HTML, without the columns that are empty in them."""
    shown = list(islice(records, SHOWN_ROWS))
    names = [name for row in shown[:1] for name in row if any(it[name] is not None for it in shown)]

    def row(tag: str, cells: Iterable[object]) -> str:
        texts = (
            f"{cell:.3f}" if isinstance(cell, float) else "" if cell is None else str(cell)
            for cell in cells
        )
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    body = "".join(row("td", (record[name] for name in names)) for record in shown)
    more = f"<p>{len(shown)} of {total} rows</p>" if total > len(shown) else ""
    return f"<table><thead>{row('th', names)}</thead><tbody>{body}</tbody></table>{more}"


def frame(page: str) -> str:
    """A whole page inside a notebook, where its script and style can touch nothing else."""
    style = "width: 100%; height: 40rem; border: 0"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'
