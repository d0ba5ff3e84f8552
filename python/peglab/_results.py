"""The tables and charts of an experiment."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native as _engine
from ._work import working

if TYPE_CHECKING:
    import pandas as pd

INT64 = range(-(2**63), 2**63)


class Chart:
    """One chart. It draws itself in a notebook."""

    def __init__(self, native: _engine.Chart) -> None:
        self.name = native.name()
        self.svg = native.svg()
        self._source: _engine.Chart | bytes = native

    @property
    def png(self) -> bytes:
        """The bytes of a PNG file."""
        if not isinstance(self._source, bytes):
            with working() as settings:
                self._source = self._source.png(settings)
        return self._source

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a file whose name ends in ``.png`` or ``.svg``."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".png", ".svg"):
            raise ValueError(f"a chart is saved as .png or .svg, not as {os.fspath(path)!r}")
        Path(path).write_bytes(self.png if suffix == ".png" else self.svg.encode())

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_source": self.png}

    def __repr__(self) -> str:
        return f"<Chart: {self.name}>"

    def _repr_svg_(self) -> str:
        return self.svg


class Results:
    """What an experiment has found. Each CSV file is an attribute, such as ``summary``, that is a DataFrame."""

    def __init__(self, native: _engine.Results, report: str | None = None) -> None:
        self.report = native.report() or report or ""
        """What ``report.md`` says."""
        self._native: _engine.Results | None = native
        self._names = native.names()
        self._tables: dict[str, pd.DataFrame] = {}
        self._charts: dict[str, Chart] | None = None

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by name."""
        return {name: self[name] for name in self._names}

    @property
    def charts(self) -> dict[str, Chart]:
        """Every chart, by name."""
        if self._charts is None and self._native is not None:
            with working() as settings:
                self._charts = {chart.name(): Chart(chart) for chart in self._native.charts(settings)}
        return self._charts or {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        import pandas as pd

        if name not in self._names:
            raise KeyError(name)
        if name not in self._tables and self._native is not None:
            columns = self._native.table(name)
            self._tables[name] = pd.DataFrame({column: series(kind, cells) for column, kind, cells in columns})
        return self._tables[name]

    def __getattr__(self, name: str) -> pd.DataFrame:
        names = vars(self).get("_names", [])
        for own in names:
            if own.replace("-", "_") == name:
                return self[own]
        raise AttributeError(f"these results have no table {name!r}; choose one of {', '.join(names)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name.replace("-", "_") for name in self._names)]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": None, "_tables": self.tables, "_charts": self.charts}

    def __repr__(self) -> str:
        return f"<Results: {', '.join(self._names)}>"

    def _repr_markdown_(self) -> str | None:
        return self.report or None


def series(kind: str, cells: list[Any]) -> pd.Series[Any]:
    """A column of the type that its table declares. Whole numbers stay whole, however large."""
    import pandas as pd

    has_gaps = None in cells
    if kind == "text":
        return pd.Series(cells, dtype=str)
    if kind == "real":
        return pd.Series(cells, dtype=float)
    if kind == "truth":
        return pd.Series(cells, dtype="boolean" if has_gaps else bool)
    if any(cell is not None and cell not in INT64 for cell in cells):
        return pd.Series(cells, dtype=object)
    return pd.Series(cells, dtype="Int64" if has_gaps else "int64")
