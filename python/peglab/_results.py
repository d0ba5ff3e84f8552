"""The tables and charts of an experiment."""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native as _engine
from ._policy import Model
from ._work import working

if TYPE_CHECKING:
    import pandas as pd

INT64 = range(-(2**63), 2**63)
REPORT = "report.md"
RECORD = "experiment.toml"
# A line of a report that shows a picture from the report's own folder.
PICTURE = re.compile(r"^!\[([\w-]+)\]\(([\w-]+)\.(?:png|svg)\)$", re.MULTILINE)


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

    def __init__(
        self, native: _engine.Results, *, has_charts: bool = True, folder: str | os.PathLike[str] | None = None
    ) -> None:
        self._native: _engine.Results | None = native
        self._names = native.names()
        self._has_charts = has_charts
        self._tables: dict[str, pd.DataFrame] = {}
        self._charts: dict[str, Chart] | None = None
        # The files of its folder that the native part cannot write.
        self._files = {} if folder is None else beside_tables(Path(folder))
        self.report = native.report() or self._files.get(REPORT, b"").decode(errors="replace")
        """What ``report.md`` says."""
        models = native.models() or [item for item in self._files.items() if item[0].startswith("model")]
        self.models = {name: Model(name, data) for name, data in models}
        """The models of a training, by the names of their files."""

    @property
    def model(self) -> Model:
        """The first model of a training. It is a policy."""
        if not self.models:
            raise AttributeError("model")
        return self.models.get("model.safetensors", next(iter(self.models.values())))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the folder that ``out=`` would have, but for the checkpoint. What it replaces is set aside."""
        files = self._all_files()
        with working() as settings:
            _engine.save(files, os.fspath(folder), settings)

    def _all_files(self) -> dict[str, bytes]:
        if self._native is None:
            return self._files
        with working() as settings:
            return {**self._native.files(self._has_charts, settings), **self._files}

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
        if name == "model":
            raise AttributeError("these results hold no model; those of `peglab.train` do")
        raise AttributeError(f"these results have no table {name!r}; choose one of {', '.join(names)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name.replace("-", "_") for name in self._names)]

    def __getstate__(self) -> dict[str, Any]:
        held = {"_tables": self.tables, "_charts": self.charts, "_files": self._all_files()}
        return {**vars(self), **held, "_native": None}

    def __repr__(self) -> str:
        return f"<Results: {', '.join(self._names)}>"

    def _repr_markdown_(self) -> str | None:
        """The report with its pictures; or with the main chart, if it has not been written to a folder."""
        if PICTURE.search(self.report):
            return PICTURE.sub(lambda link: inline(link[1], self._files.get(f"{link[2]}.png")), self.report)
        main = next(iter(self.charts.values()), None) if self._has_charts else None
        return f"{self.report}\n{inline(main.name, main.png)}" if main else self.report or None


def inline(name: str, png: bytes | None) -> str:
    """Markdown that holds a picture, since a notebook cannot follow a link into the results' folder."""
    return f"![{name}](data:image/png;base64,{base64.b64encode(png).decode()})" if png else ""


def beside_tables(folder: Path) -> dict[str, bytes]:
    """The report, its pictures, the record and the models in ``folder``. They are read before it can change."""

    def read(paths: Iterable[Path]) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in sorted(paths) if path.is_file()}

    files = read(
        [folder / REPORT, folder / RECORD, *folder.glob("model*.safetensors"), *folder.glob("learned-*.safetensors")]
    )
    links = PICTURE.findall(files.get(REPORT, b"").decode(errors="replace"))
    return files | read(folder / f"{stem}.{ending}" for _, stem in links for ending in ("png", "svg"))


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
