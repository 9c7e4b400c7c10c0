"""The manual's pages, their fenced blocks, and what blocks.toml says of those."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
SETTINGS: dict[str, Any] = tomllib.loads(Path(__file__).with_name("blocks.toml").read_text())


@dataclass
class Block:
    language: str
    text: str
    line: int


@dataclass
class Recipe:
    """blocks.toml explains each field."""

    page: str
    has: str
    file: str = "block.txt"
    frame: str = "@BLOCK@"
    run: str = ""
    prints: str = ""
    excerpt_of: list[str] = field(default_factory=list)
    excuse: str = ""

    def __post_init__(self) -> None:
        ways = [way for way in (self.run, self.excerpt_of, self.excuse) if way]
        assert len(ways) == 1, f"{self} needs one of run, excerpt_of and excuse"

    def find(self, blocks: list[Block]) -> Block:
        found = [block for block in blocks if self.has in block.text]
        assert len(found) == 1, f"{len(found)} blocks of {self.page} have {self.has!r}"
        return found[0]


RECIPES = [Recipe(**fields) for fields in SETTINGS["block"]]


def list_pages(root: Path) -> list[Path]:
    """Those that are written, and not generated."""
    return [root / "README.md", *sorted([*root.glob("docs/*.md"), *root.glob("docs/rules/*.md")])]


def read_blocks(page: Path) -> list[Block]:
    text = page.read_text()
    found = list(FENCE.finditer(text))
    fences = re.findall(r"^[ >]*(?:```|~~~)", text, re.MULTILINE)
    assert len(fences) == 2 * len(found), f"{page.name} has a fence that this cannot read"
    return [Block(match[1], match[2], text.count("\n", 0, match.start()) + 1) for match in found]
