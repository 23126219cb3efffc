"""Reading a manifest, and recording failures."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import _native

COLUMNS = {
    "id": ("id", "uttid", "key"),
    "audio_filepath": ("audiofilepath", "audio", "path", "file"),
    "text": ("reference", "text", "transcript", "sentence"),
    "pred_text": ("predtext", "hypothesis", "prediction"),
    "text_filepath": ("textfilepath",),
    "pred_text_filepath": ("predtextfilepath",),
    "offset": ("offset", "start", "onset"),
}
"""Each column's names, less case, spaces and punctuation."""


@dataclass(frozen=True)
class Row:
    manifest: Path
    line: int
    cells: dict[str, str]

    def fault(self, cause: str) -> ValueError:
        return ValueError(f"{self.manifest}:{self.line}: {cause}")

    def path(self, column: str) -> Path | None:
        """A relative path starts from the manifest's folder."""
        given = self.cells.get(column, "").strip()
        return self.manifest.parent / given if given else None

    def text(self, column: str) -> str:
        """The words in `column`, which is the alternative to `column_filepath`."""
        if column not in self.cells:
            raise self.fault(f"there is neither `{column}` nor `{column}_filepath`")
        if _native.is_file_name(self.cells[column].strip()):
            raise self.fault(f"`{column}` holds words; for a file, call it `{column}_filepath`")
        return self.cells[column]

    def name(self) -> str | None:
        """Its id, or its audio's path from the manifest's folder, or its audio's stem."""
        audio = self.path("audio_filepath")
        if (given := self.cells.get("id", "").strip()) or audio is None:
            return given or None
        if audio.is_relative_to(self.manifest.parent) and ".." not in audio.parts:
            return audio.relative_to(self.manifest.parent).with_suffix("").as_posix()
        return audio.stem


def read_manifest(path: Path, encoding: str | None = None) -> list[Row]:
    """The rows of JSON Lines, or of a table with a header."""
    text = _native.read_text(path, encoding)
    records = _json_lines(path, text) if text.lstrip().startswith("{") else _table(path, text)
    rows = [Row(path, line, _cells(record)) for line, record in records]
    if not rows:
        raise ValueError(f"{path} has no rows under a header such as `audio_filepath,text`")
    return rows


def _cells(record: dict[str, Any]) -> dict[str, str]:
    given = {re.sub(r"[\W_]", "", key.lower()): it for key, it in record.items() if it is not None}
    return {
        column: str(given[name])
        for column, names in COLUMNS.items()
        for name in reversed(names)
        if name in given
    }


def _json_lines(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise ValueError(f"{path}:{number}: {error.msg}") from error
        if not isinstance(record, dict):
            raise ValueError(f"{path}:{number}: a row must be a JSON object")
        yield number, record


def _table(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    lines = list(io.StringIO(text, newline=""))
    headers = (
        (above, separator)
        for above, line in enumerate(lines)
        for separator in "\t,;"
        if len(_cells(dict.fromkeys(line.split(separator), ""))) > 1
    )
    if (found := next(headers, None)) is None:
        return
    above, separator = found
    # In tab-separated corpora a quotation mark is part of the text.
    reader = csv.reader(
        lines[above:],
        delimiter=separator,
        quoting=csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL,
        strict=True,
    )
    limit = csv.field_size_limit(max(len(text), 1))
    try:
        header = next(reader)
        for cells in reader:
            if any(map(str.strip, cells[len(header) :])):
                raise csv.Error(f"{len(cells)} cells under {len(header)} headings")
            if any(map(str.strip, cells)):
                yield above + reader.line_num, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise ValueError(f"{path}:{above + reader.line_num}: {error}") from error
    finally:
        csv.field_size_limit(limit)


def refuse_overwrite(output: Path, manifest: Path) -> None:
    if output.exists() and output.samefile(manifest):
        raise ValueError(f"{output} is also an input; choose another output folder")


def kept(output: object) -> str:
    return f"{output} is kept, since saidwhen has no record of writing it as it is"


class Failures:
    """`failures.jsonl`, which exists while the latest run has any."""

    def __init__(self, output: Path, source: Path) -> None:
        self.path = output / "failures.jsonl"
        self.rows: list[dict[str, Any]] = []
        refuse_overwrite(self.path, source)
        output.mkdir(parents=True, exist_ok=True)
        self.path.unlink(missing_ok=True)

    def add(self, **fields: Any) -> None:
        self.rows.append(fields)
        with self.path.open("a", encoding="utf-8") as log:
            print(json.dumps(fields), file=log)
