# RUN: env PYTHONPATH=%S/Inputs %python %s %root/README.md
"""Checks what the manual says of the source tree: its links, excerpts, `./x` commands and tests."""

import re
import sys
import unittest
from functools import cache
from pathlib import Path

from manual import FENCE, RECIPES, list_pages, read_blocks

# A link may lead to any file, so this reads the checkout that Bazel's README.md points into.
ROOT = Path(sys.argv[1]).resolve().parent
PAGES = list_pages(ROOT)
LINK = re.compile(r"\]\(([^)\s]+)\)")


@cache
def read_prose(page: Path) -> str:
    return FENCE.sub("", page.read_text())


def list_anchors(page: Path) -> list[str]:
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", read_prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def squeeze(text: str) -> str:
    """Drops what a formatter may change: comments, spaces and trailing commas."""
    return re.sub(r",(?=[\])])", "", "".join(re.sub(r"#.*", "", text).split()))


class References(unittest.TestCase):
    maxDiff = None

    def test_links_and_anchors(self) -> None:
        links = [(page, link) for page in PAGES for link in LINK.findall(read_prose(page))]
        broken = []
        for page, link in links:
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in list_anchors(target)):
                broken.append(f"{page.name}: {link}")
        self.assertTrue(links)
        self.assertEqual(broken, [])

    def test_the_readme_lists_each_page(self) -> None:
        listed = LINK.findall(read_prose(ROOT / "README.md"))
        names = [f"docs/{page.name}" for page in ROOT.glob("docs/*.md")]
        self.assertEqual([name for name in names if name not in listed], [])

    def test_paths(self) -> None:
        folders = "backends|dialects|dotnet|examples|frontend|passes|runtime|test|tools"
        text = "".join(map(read_prose, PAGES))
        paths = re.findall(rf"`((?:{folders})/[\w/.-]*)`", text)
        self.assertTrue(paths)
        absent = [path for path in paths if not (ROOT / path).exists() and "NAME" not in path]
        self.assertEqual(absent, [])

    def test_commands_of_x(self) -> None:
        known = set(re.findall(r"^  (\w+) ", (ROOT / "x").read_text().split("\nEND\n")[0], re.M))
        named = {name for page in PAGES for name in re.findall(r"\./x (\w+)", page.read_text())}
        self.assertEqual(named - known - {"help"}, set())

    def test_excerpts(self) -> None:
        for recipe in RECIPES:
            if recipe.excerpt_of:
                block = recipe.find(read_blocks(ROOT / "docs" / recipe.page))
                rest = squeeze("".join((ROOT / name).read_text() for name in recipe.excerpt_of))
                for line in filter(
                    None, (squeeze(part).rstrip(",") for part in block.text.split("\n"))
                ):
                    self.assertIn(line, rest, recipe.page)
                    rest = rest.split(line, 1)[1]

    def test_each_name_of_dotcompute_is_in_its_tests(self) -> None:
        page = ROOT / "docs/dotcompute.md"
        _, *rows = re.findall(r"^\| (?!\*\*)(.*) \| (.*) \| (.*) \|$", page.read_text(), re.M)
        self.assertGreater(len(rows), 60)
        absent = []
        for theirs, ours, tests in rows:
            files = [page.parent / link for link in LINK.findall(tests)]
            self.assertTrue(files, theirs)
            text = "".join(file.read_text() for file in files).replace("\\n", " ")
            # C# takes DotCompute's names as they are, but for those of the options.
            in_csharp = "dc::" in ours or "`" not in ours
            for name in re.findall(r"`\[?([^`<\]]+)[^`]*`", ours + theirs * in_csharp):
                if not re.search(rf"(?<![\w-]){re.escape(name)}", text):
                    absent.append(f"{name} is not in {tests}")
        self.assertEqual(absent, [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
