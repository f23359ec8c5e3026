"""The shell saves a session as a change to the text that it began from."""

import json
import unittest

from harness import ROOT, ZKSIM, ProgramTest, read, scenario, write
from terminal import Terminal

MINE = """\ufeff// a comment worth keeping
{ "tree": { "/a": "1" }, "latency": 2,
  "clients": { "alice": {} }, /* so far */
  "steps": [
    { "op": "getData", "client": "alice", "path": "/a", "say": "It should be 2.", "expect": { "data": "2" } } // wrong
  ] }
""".replace("\n", "\r\n")
# Its schedule names a server that alice would not pick among five.
SCHEDULED = scenario(read(schedule=["deliver alice>s1"]), write())


class Saving(ProgramTest):
    def text(self, name: str) -> str:
        return (self.folder / name).read_bytes().decode()

    def test_a_new_client_and_step_change_nothing_else_and_a_failure_stays(self) -> None:
        self.file("mine.json", MINE)
        self.zksim("shell", "mine.json", stdin="bob: sync /\nsave -f mine.json\nsave -f mine.json\n")
        saved = self.text("mine.json")
        added = next(line for line in saved.splitlines(keepends=True) if '"sync"' in line)
        expected = MINE.replace('"alice": {}', '"alice": {}, "bob": {}').replace(" // wrong\r\n", ", // wrong\r\n" + added)
        self.assertEqual(saved, expected)
        self.assertIn('"data" is not as expected', self.zksim("verify", "mine.json", status=1).stdout)

    def test_a_lesson_keeps_its_questions(self) -> None:
        lesson = json.loads((ROOT / "scenarios/lessons/one-shot.json").read_text())
        self.zksim("shell", "one-shot", "--servers", "3", "--save", "mine.json", stdin="carol: ls /\n")
        saved = json.loads(self.text("mine.json"))
        self.assertEqual(saved["steps"][:-1], lesson["steps"])
        self.assertEqual((saved["lesson"], saved["servers"]), (lesson["lesson"], 3))

    def test_a_script_stays_in_its_file_unless_the_copy_could_not_find_it(self) -> None:
        self.file("in/s.json", scenario(read(), script="logic.lua"))
        self.file("in/logic.lua", "x = 1\n")
        self.zksim("shell", "in/s.json", stdin="save in/near.json\nsave far.json\n")
        self.assertEqual(json.loads(self.text("in/near.json"))["script"], "logic.lua")
        self.assertEqual(json.loads(self.text("far.json"))["script"], ["x = 1"])

    def test_what_cannot_be_kept_is_listed_and_needs_a_yes(self) -> None:
        for options, typed, agreed in (
            (("--save", "s.json", "--force"), "", ("--yes",)),
            ((), "save -f s.json\n", ()),
        ):
            self.file("s.json", SCHEDULED)
            command = "shell", "s.json", "--servers", "5", *options
            self.assertIn("line 2: the schedule", self.zksim(*command, stdin=typed, status=2).stderr)
            self.assertEqual(self.text("s.json"), SCHEDULED)
            self.zksim(*command, *agreed, stdin=typed.replace("-f", "-f -y"))
            self.assertNotIn("schedule", self.text("s.json"))

    def test_edits_from_elsewhere_are_not_saved_over(self) -> None:
        path = self.file("mine.json", MINE)
        with Terminal(ZKSIM, "shell", str(path)) as shell:
            shell.answer("", "0] ")
            self.file("mine.json", MINE + "// more")
            self.assertIn("since it was opened", shell.answer(f"save -f '{path}'\n", "1] "))
        self.assertEqual(self.text("mine.json"), MINE + "// more")

    def test_a_terminal_outlives_a_failed_save(self) -> None:
        for rescue in "", f"save '{self.folder}/rescued.json'\n":
            (self.folder / "out").mkdir()
            with Terminal(ZKSIM, "shell", "--save", f"{self.folder}/out/s.json") as shell:
                shell.answer("", "0] ")
                shell.answer("create /a kept\n", "1] ")
                (self.folder / "out").rmdir()
                self.assertRegex(shell.answer("quit\n", "2] "), "cannot write.*\n.*goes on")
                if rescue:
                    shell.answer(rescue, "3] ")
                self.assertEqual(shell.leave("quit\n"), 2)
        self.assertIn("kept", self.text("rescued.json"))

    def test_the_final_save_may_replace_the_sessions_own(self) -> None:
        self.zksim("shell", "--save", "s.json", stdin="save s.json\ncreate /a last\n")
        self.assertIn("last", self.text("s.json"))

    def test_piped_input_that_is_not_utf8_is_refused_with_the_cause(self) -> None:
        for encoding, cause in ("latin1", "<stdin>:2:14: byte 0xE9 is not UTF-8"), ("utf-16", "UTF-16"), ("utf-16le", "UTF"):
            (self.folder / "typed").write_bytes("ls /\ncreate /a café\n".encode(encoding))
            run = self.shell("zksim shell --save s.json < typed", status=2)
            self.assertIn(cause, run.stderr)
            self.assertFalse((self.folder / "s.json").exists())


if __name__ == "__main__":
    unittest.main()
