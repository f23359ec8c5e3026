"""The pictures, as the programs that show them read them. tests/report/mermaid does the same for Mermaid."""

import json
import struct
import unittest
from xml.etree import ElementTree

from harness import ROOT, ProgramTest, read, scenario, write

AWKWARD = (ROOT / "tests/report/awkward.json").read_text()
AWKWARD_PATHS = ("/<a>&lt;\"'", "/%s##;#35;%%", "/{x}[fault:y]")
AWKWARD_DATA = ("]]></text><br/>", '\\u001b[2J\\n\\l\\"', "設定; a->>b: \\")


def texts(svg: str) -> list[str]:
    return [element.text or "" for element in ElementTree.fromstring(svg).findall(".//{*}text")]


def writes(times: int) -> str:
    return scenario({"op": "repeat", "times": times, "steps": [write(data="v{i}")]})


class Exports(ProgramTest):
    def export(self, kind: str, text: str, *options: str) -> str:
        return self.zksim("run", "-", "--format", kind, *options, stdin=text).stdout

    def drawn_size(self, svg: str) -> tuple[int, ...]:
        self.assertEqual(self.command("rsvg-convert", "-o", "chart.png", stdin=svg).stderr, "")
        return struct.unpack(">II", (self.folder / "chart.png").read_bytes()[16:24])

    def test_awkward_text_stays_text_in_svg(self) -> None:
        svg = self.export("svg", AWKWARD)
        for text in AWKWARD_PATHS + AWKWARD_DATA:
            self.assertIn(text, "\n".join(texts(svg)))
        self.assertGreater(min(self.drawn_size(svg)), 200)

    def test_awkward_text_stays_text_in_dot(self) -> None:
        drawn = self.command("dot", "-Tsvg", stdin=self.export("dot", AWKWARD))
        self.assertEqual(drawn.stderr, "")
        shown = "".join("".join(texts(drawn.stdout)).split())
        for text in (*AWKWARD_PATHS, *AWKWARD_DATA, '<b>&amp; "quoted" %s ## ; \\u001b[31m %%{init}%% \\N'):
            self.assertIn("".join(text.split()), shown)

    def test_the_graph_leads_from_a_write_to_its_callback_and_shows_the_watch_that_allowed_it(self) -> None:
        dot = self.export("dot", scenario(read(watch="w"), write()), "--detail", "brief")
        graph = json.loads(self.command("dot", "-Tjson0", stdin=dot).stdout)
        labels = [node["label"].replace("\\l", " ") for node in graph["objects"]]
        causes = {edge.get("style"): labels[edge["tail"]] for edge in graph["edges"] if "hears" in labels[edge["head"]]}
        self.assertIn("bob calls setData", causes[None])
        self.assertIn("alice calls getData", causes["dashed"])

    def test_a_long_run_goes_on_in_strips_with_every_label(self) -> None:
        svg = self.export("svg", writes(40))
        width, height = self.drawn_size(svg)
        self.assertLess(width, 1600)
        self.assertGreater(height, 800)
        self.assertEqual([text for text in texts(svg) if "setData" in text], [f'setData /a "v{i}"' for i in range(1, 41)])

    def test_the_pictures_follow_the_language_and_the_theme(self) -> None:
        text = scenario(read(watch="w"))
        for kind in ("svg", "mermaid", "dot"):
            self.assertIn("伺服器", self.export(kind, text, "--lang", "zh-Hant"))
        for kind in ("svg", "dot"):
            self.assertNotEqual(self.export(kind, text, "--theme", "dark"), self.export(kind, text))

    def test_mermaid_folds_a_group_and_marks_what_is_lost(self) -> None:
        steps = read(watch="w"), {"client": "alice", "op": "partition"}, write()
        diagram = self.export("mermaid", scenario(*steps, clients={"alice": {"count": 50}, "bob": {}}))
        self.assertIn("participant c1 as alice ×50\n", diagram)
        self.assertIn("c1->>s1: ● getData /a +watch ×50\n", diagram)
        self.assertIn("s1--xc1: ▲ NodeDataChanged /a ×50 (lost)\n", diagram)

    def test_a_run_too_large_to_show_is_refused_and_nothing_is_written(self) -> None:
        for kind, limit in (("svg", "32000 pixels"), ("mermaid", "50000 bytes"), ("dot", "2000 events")):
            run = self.zksim("run", "-", "--format", kind, stdin=writes(2000), status=2)
            self.assertIn(limit, run.stderr)
            self.assertEqual(run.stdout, "")

    def test_the_manuals_diagrams_are_what_the_program_draws(self) -> None:
        self.command(str(ROOT / "docs/learn/lifecycle/draw"), str(self.folder))
        drawn = {path.name: path.read_text() for path in self.folder.glob("*.svg")}
        kept = {path.name: path.read_text() for path in (ROOT / "docs/learn/lifecycle").glob("*.svg")}
        self.assertTrue(kept and drawn == kept, "run docs/learn/lifecycle/draw")


if __name__ == "__main__":
    unittest.main()
