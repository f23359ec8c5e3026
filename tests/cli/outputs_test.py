"""No output takes the place of something that a user wrote."""

import os
import unittest

from harness import FAILS, PASSES, ProgramTest, read, scenario, write

RACE = scenario({"op": "race", "steps": [read(), write()]}, read(expect={"data": "never"}))
SCRIPTED = scenario(read(), script="logic.lua")
COMMANDS = (("verify", "ok.json", "--junit"), ("shell", "--save"), ("explore", "race.json", "--out"), ("new",))


class Outputs(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.file("ok.json", PASSES)
        self.file("race.json", RACE)

    def refused(self, name: str, *arguments: str) -> str:
        """The command stops before any work, and the file stays."""
        before = (self.folder / name).read_bytes()
        run = self.zksim(*arguments, stdin="ls /\n", status=2)
        self.assertEqual(run.stdout, "")
        self.assertIn("--force", run.stderr)
        self.assertEqual((self.folder / name).read_bytes(), before)
        return run.stderr

    def test_no_command_replaces_a_users_file_under_any_name(self) -> None:
        files = {
            "mine.json": FAILS,
            "broken.json": "{ steps",
            "misnamed.xml": "\ufeff// " + "long " * 2000 + "\n" + FAILS,
            "logic.lua": "x = 1",
            "notes.md": "# Notes",
        }
        for name, text in files.items():
            self.file(name, text)
        (self.folder / "link.xml").symlink_to("logic.lua")
        os.link(self.folder / "mine.json", self.folder / "hard.xml")
        for command in COMMANDS:
            for name in *files, "link.xml", "hard.xml":
                with self.subTest(command=command, name=name):
                    self.refused(name, *command, name)

    def test_an_input_is_known_however_it_is_named(self) -> None:
        self.file("suite/deep/s.json", SCRIPTED)
        self.file("suite/deep/real.xml", "x = 1")
        (self.folder / "suite/deep/logic.lua").symlink_to("real.xml")
        self.file("suite/empty.json", "")
        for output in "suite/deep/../deep/s.json", "suite/deep/real.xml", "suite/empty.json":
            self.assertIn("inputs", self.refused(output, "verify", "suite", "--junit", output))
        self.assertIn("inputs", self.refused("race.json", "explore", "race.json", "--out", "./race.json"))
        self.assertIn("inputs", self.refused("ok.json", "shell", "ok.json", "--save", "ok.json"))

    def test_force_replaces_it(self) -> None:
        for command, status in zip(COMMANDS, (0, 0, 1, 0)):
            path = self.file("mine.json", FAILS)
            self.zksim(*command, "mine.json", "--force", stdin="ls /\n", status=status)
            self.assertNotEqual(path.read_text(), FAILS)

    def test_an_earlier_report_or_an_empty_file_needs_no_force(self) -> None:
        for name, text in ("report.xml", "stale"), ("report", ""):
            path = self.file(name, text)
            for _ in range(2):
                self.zksim("verify", "ok.json", "--junit", name)
                self.assertIn("<testsuites", path.read_text())

    def test_an_output_that_cannot_be_written_is_told_before_the_work(self) -> None:
        (self.folder / "folder").mkdir()
        (self.folder / "loop").symlink_to("loop")
        before = sorted(self.folder.iterdir())
        for command in COMMANDS:
            for name in "missing/out", "folder", "ok.json/out", "loop", "n" * 300:
                with self.subTest(command=command, name=name):
                    run = self.zksim(*command, name, stdin="ls /\n", status=2)
                    self.assertEqual(run.stdout, "")
                    self.assertIn("cannot write", run.stderr)
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_a_link_to_a_file_that_is_yet_to_be_written_stays(self) -> None:
        (self.folder / "latest.xml").symlink_to("today.xml")
        self.zksim("verify", "ok.json", "--junit", "latest.xml")
        self.assertIn("<testsuites", (self.folder / "today.xml").read_text())

    def test_the_schema_replaces_only_a_schema(self) -> None:
        self.zksim("new", "a.json", "--schema")
        self.zksim("new", "b.json", "--schema", "--from", "a.json")
        self.zksim("verify", "b.json")
        self.file("scenario.schema.json", FAILS)
        self.refused("scenario.schema.json", "new", "c.json", "--schema")
        self.assertFalse((self.folder / "c.json").exists())


if __name__ == "__main__":
    unittest.main()
