"""Runs the manual's examples.

A json block that is a whole scenario must verify. In a console block, each `$` line is run, and must print the
lines under it, where "…" stands for any lines. A block can be named for later ones by `<!-- file: NAME -->` on
the line before it; it is then only saved. Console blocks are run on the pages that name a file.
"""

import re
import unittest
from pathlib import Path

from harness import ROOT, ProgramTest

PAGES = sorted([*ROOT.glob("README*.md"), *(ROOT / "docs").glob("*.md")])
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)^```", re.M | re.S)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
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
            blocks = BLOCK.findall(page.read_text())
            for name, language, text in blocks:
                with self.subTest(page=page.name, block=text[:200]):
                    if name:
                        self.file(name, text)
                    elif language == "console" and any(block[0] for block in blocks):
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


if __name__ == "__main__":
    unittest.main()
