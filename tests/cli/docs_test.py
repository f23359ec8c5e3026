"""Runs the manual's examples, and follows its links.

A json block that is a whole scenario must verify. In a console block, each `$` line is run, and must print the
lines under it, where "…" stands for any lines. A block can be named for later ones by `<!-- file: NAME -->` on
the line before it; it is then only saved.
"""

import re
import unittest
from pathlib import Path

from harness import ROOT, ProgramTest

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)^```", re.M | re.S)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


class Docs(ProgramTest):
    def check_session(self, session: str) -> None:
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.M):
            printed = self.shell(f"set +e; ({command}) 2>&1; true").stdout
            pattern = "".join(r"(?:.*\n)*" if line == "…" else re.escape(line) + "\n" for line in shown.splitlines())
            self.assertTrue(re.fullmatch(pattern, printed), f"$ {command}\n{printed}")

    def test_examples_do_what_the_pages_say(self) -> None:
        checked = 0
        for page in PAGES:
            for name, language, text in BLOCK.findall(page.read_text()):
                with self.subTest(page=page.name, block=text[:200]):
                    if name:
                        self.file(name, text)
                    elif language == "console":
                        self.check_session(text)
                        checked += 1
                    elif language in ("json", "jsonc") and text.startswith("{\n") and '\n  "steps"' in text:
                        self.zksim("verify", "-", stdin=text)
                        checked += 1
        self.assertGreater(checked, 5)

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
                with self.subTest(page=page.name, link=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readmes_list_every_page(self) -> None:
        for readme in ROOT.glob("README*.md"):
            for page in (ROOT / "docs").rglob("*.md"):
                self.assertTrue(f"({page.relative_to(ROOT)})" in readme.read_text(), f"{readme.name} lacks {page}")

    def test_pages_that_the_sources_cite_exist(self) -> None:
        folders = ".ci", "cmake", "gui", "packaging", "scenarios", "sim", "tests"
        sources = [*ROOT.iterdir(), *(path for folder in folders for path in (ROOT / folder).rglob("*"))]
        for source in filter(Path.is_file, sources):
            for page in re.findall(r"\bdocs/[\w/-]+\.md\b", source.read_text(errors="replace")):
                self.assertTrue((ROOT / page).exists(), f"{source} cites {page}")


if __name__ == "__main__":
    unittest.main()
