"""zksim explore, as a user and a CI job meet it."""

import json
import os
import pty
import signal
import subprocess
import unittest

from harness import ENVIRONMENT, PASSES, ZKSIM, Json, ProgramTest, read, scenario, write


def race(**keys: Json) -> str:
    return scenario({"op": "race", "steps": [read(), write(at="1s")], **keys})


OPEN = race()
SOMETIMES = race(expect={"lastRead": {"alice": {"/a": "v1"}}})
HUGE = scenario(
    {"op": "race", "steps": [write(client="w", op="create", path="/{client}-" + name) for name in "abc"]},
    clients={"w": {"count": 30}},
)


class Explore(ProgramTest):
    def test_outcomes_are_listed_by_what_sets_them_apart(self) -> None:
        printed = self.zksim("explore", "-", stdin=OPEN).stdout
        self.assertIn("Holds in every order.\nStep 1 has 2 outcomes. They differ in:\n", printed)
        self.assertIn('lastRead alice /a = "v1"\n', printed)
        self.assertIn('lastRead alice /a = "v2"\n', printed)
        self.assertNotIn("tree", printed)

    def test_the_written_run_fails_where_the_scenario_passes(self) -> None:
        self.zksim("verify", "-", stdin=SOMETIMES)
        self.zksim("explore", "-", "--out", "found.json", stdin=SOMETIMES, status=1)
        self.zksim("verify", "found.json", status=1)

    def test_nothing_is_written_when_all_holds(self) -> None:
        self.zksim("explore", "-", "--out", "found.json", stdin=OPEN)
        self.assertFalse((self.folder / "found.json").exists())

    def test_each_outcome_can_be_shown(self) -> None:
        found = json.loads(self.zksim("explore", "-", "--format", "json", stdin=OPEN).stdout)
        self.assertEqual(found["verdict"], "holds")
        for number, outcome in enumerate(found["races"][0]["outcomes"], 1):
            self.zksim("explore", "-", "--show", str(number), "--out", "shown.json", "--force", stdin=OPEN)
            played = json.loads(self.zksim("run", "shown.json", "--format", "json").stdout)
            self.assertEqual(played["steps"][0]["lastRead"], outcome["lastRead"])
        self.assertIn("found 2 outcomes", self.zksim("explore", "-", "--show", "3", stdin=OPEN, status=2).stderr)

    def test_the_bounds_name_the_faults(self) -> None:
        printed = self.zksim("explore", "-", "--fault-kinds", "cut,stop", stdin=OPEN).stdout
        self.assertIn("at most 1 added fault (cut, stop)", printed)

    def test_without_a_race_it_says_that_it_tried_one_run(self) -> None:
        self.assertIn("there is no race", self.zksim("explore", "-", stdin=PASSES).stdout)

    def test_limits_give_no_verdict(self) -> None:
        self.assertIn("limit of 100 states", self.zksim("explore", "-", "--max-states=100", stdin=HUGE, status=3).stdout)
        self.assertIn("proves nothing", self.zksim("explore", "-", "--random=3", stdin=OPEN, status=3).stdout)
        crowd = OPEN.replace('"bob": {}', '"bob": {"count": 1000}')
        self.assertIn("limit of 256 clients", self.zksim("explore", "-", stdin=crowd, status=3).stdout)

    def test_it_shows_progress_and_stops_cleanly_on_ctrl_c(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        words = [str(ZKSIM), "explore", str(self.file("huge.json", HUGE))]
        with subprocess.Popen(
            words, env=ENVIRONMENT | {"TERM": "xterm"}, stdout=subprocess.PIPE, stderr=terminal, encoding="utf-8"
        ) as search:
            os.close(terminal)
            shown = os.read(screen, 200)
            search.send_signal(signal.SIGINT)
            printed, _ = search.communicate()
        self.assertIn(b"states", shown)
        self.assertEqual(search.returncode, 3)
        self.assertIn("No verdict: interrupted.", printed)

    def test_it_speaks_chinese(self) -> None:
        self.assertIn("步驟 1 有 2 種結果。", self.zksim("explore", "-", "--lang", "zh-Hant", stdin=OPEN).stdout)


if __name__ == "__main__":
    unittest.main()
