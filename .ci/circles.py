"""Fails if any Rust source files below the given folders import each other in a circle.

An import leads to the file that defines the name, through any re-exports. Tests do not count.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Name = tuple[str, ...]

USE = re.compile(r"^ *(?:pub\S* )?use ([^;]+);", re.MULTILINE)
NOT_CODE = re.compile(r"//.*|^ *(?:pub\S* )?mod \w+;|#\[cfg\(test\)\]\nmod \w+ \{(?s:.*)", re.MULTILINE)
INNERMOST_BRACES = re.compile(r"([\w:]*)\{([^{}]*)\}")


def imports(tree: str) -> Iterator[tuple[str, Name]]:
    """Each name that the text after `use` brings in, with its path."""

    def spread(braces: re.Match[str]) -> str:
        return ",".join(braces[1] + item.strip() for item in braces[2].split(",") if item.strip())

    while "{" in tree:
        tree = INNERMOST_BRACES.sub(spread, tree)
    for item in tree.split(","):
        path, _, alias = item.removesuffix("::self").partition(" as ")
        parts = tuple(path.strip().split("::"))
        yield alias or parts[-1], parts


class Crate:
    def __init__(self, folder: Path) -> None:
        self.code: dict[Name, str] = {}
        self.imported: dict[Name, dict[str, Name]] = {}
        for file in folder.rglob("*.rs"):
            module = tuple(
                part for part in file.relative_to(folder).with_suffix("").parts if part not in ("mod", "lib")
            )
            if not any(part.endswith(("tests", "testing", "fuzz")) for part in module):
                text = NOT_CODE.sub("", file.read_text(encoding="utf-8"))
                self.code[module] = USE.sub("", text)
                self.imported[module] = dict(pair for tree in USE.findall(text) for pair in imports(tree))

    def home(self, module: Name, path: Name) -> Name | None:
        """The module that defines what `module` calls `path`, unless that is a module or another crate's."""
        if not path:
            return None
        first, rest = path[0], path[1:]
        imported = self.imported[module].get(first)
        if first == "crate":
            return self.home((), rest)
        if first == "super":
            return self.home(module[:-1], rest)
        if (*module, first) in self.code and (rest or not imported):
            return self.home((*module, first), rest)
        if imported and imported[0] != first:
            return self.home(module, imported + rest)
        return (
            module if re.search(rf"\b(fn|struct|enum|trait|type|const|static) {first}\b", self.code[module]) else None
        )

    def needs(self, module: Name) -> set[Name]:
        paths = {tuple(path.split("::")) for path in re.findall(r"(?<![\w.:])\w+(?:::\w+)*", self.code[module])}
        known = {"crate", "super", *self.imported[module], *(other[-1] for other in self.code if other)}
        homes = (self.home(module, path) for path in paths if path[0] in known)
        return {home for home in homes if home is not None and home != module}


def main() -> None:
    for folder in sys.argv[1:]:
        crate = Crate(Path(folder))
        try:
            graphlib.TopologicalSorter({module: crate.needs(module) for module in crate.code}).prepare()
        except graphlib.CycleError as error:
            circle = " -> ".join("::".join(module) for module in reversed(error.args[1]))
            sys.exit(f"in {folder}, these import each other in a circle: {circle}")


if __name__ == "__main__":
    main()
