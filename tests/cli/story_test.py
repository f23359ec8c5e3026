"""The story, as `zksim run` prints it."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import unicodedata
import unittest
from contextlib import suppress

from harness import ENVIRONMENT, NEVER_SETTLES, ROOT, ZKSIM, ProgramTest, read, scenario, write

ONE_SHOT = scenario(read(watch="w", say={"en": "Watch.", "zh-Hant": "監看。"}), write(), write(data="v3"), title="Once")
COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Story(ProgramTest):
    def story(self, *options: str, text: str = ONE_SHOT, **variables: str) -> str:
        return self.zksim("run", "-", *options, stdin=text, status=0, **variables).stdout

    def on_terminal(self, *options: str, text: str = ONE_SHOT, **variables: str) -> str:
        screen, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, 64, 0, 0))
        command = [str(ZKSIM), "run", str(self.file("story.json", text)), *options]
        shown = b""
        with subprocess.Popen(command, stdout=device, env=ENVIRONMENT | {"TERM": "xterm"} | variables):
            os.close(device)
            with suppress(OSError):  # which is how a terminal says that the program has left
                while chunk := os.read(screen, 65536):
                    shown += chunk
        os.close(screen)
        return shown.decode().replace("\r\n", "\n")

    def test_the_brief_story_is_what_the_application_sees(self) -> None:
        self.assertEqual(
            self.story("--detail", "brief"),
            """Once
ZooKeeper 3.9.5, 1 server, 2 clients

Step 1 · alice: getData /a +watch
  Watch.
   0.008 s  ● Register   alice calls getData /a with watcher 'w'.
   0.012 s               alice's getData /a returns OK "v1".

Step 2 · bob: setData /a "v2"
   0.012 s               bob calls setData /a "v2".
   0.016 s  ■ Call back  alice's watcher 'w' hears NodeDataChanged /a.
   0.016 s               bob's setData /a returns OK.

Step 3 · bob: setData /a "v3"
   0.016 s               bob calls setData /a "v3".
   0.020 s               bob's setData /a returns OK.
""",
        )

    def test_each_level_has_all_the_lines_of_the_one_before(self) -> None:
        brief, normal, full = (
            {line for line in self.story("--detail", level).splitlines() if "└" not in line}
            for level in ("brief", "normal", "full")
        )
        self.assertTrue(brief < normal < full)

    def test_the_usual_story_has_the_four_phases_and_no_start_up(self) -> None:
        story = self.story()
        for phase in ("● Register", "▲ Trigger", "▼ Remove", "■ Call back"):
            self.assertIn(phase, story)
        self.assertNotIn("SyncConnected", story)
        self.assertIn("SyncConnected", self.story("--detail", "full"))

    def test_a_lesson_is_taught_once(self) -> None:
        self.assertEqual(self.story().count("A write never sets a watch"), 1)

    def test_the_locale_picks_the_language(self) -> None:
        story = self.story(LC_ALL="zh_TW.UTF-8")
        self.assertIn("監看。", story)
        self.assertIn("alice 的 watcher 'w' 收到 NodeDataChanged /a。", story)

    def test_the_help_lists_every_language(self) -> None:
        tags = [file.suffixes[0][1:] for file in (ROOT / "sim/text/messages").glob("story.*.txt")]
        self.assertIn("en", tags)
        for tag in tags:
            self.assertRegex(self.zksim("--help").stdout, rf"--lang .*\b{tag}\b")

    def test_only_a_terminal_gets_colour(self) -> None:
        self.assertIn("\x1b[94m● Register\x1b[0m", self.on_terminal())
        self.assertNotIn("\x1b", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn("\x1b", self.story())

    def test_a_terminal_gets_the_same_words_within_its_width(self) -> None:
        for language in ("en", "zh-Hant"):
            shown = COLOUR.sub("", self.on_terminal("--lang", language))
            self.assertEqual("".join(shown.split()), "".join(self.story("--lang", language).split()))
            for line in shown.splitlines():
                self.assertLessEqual(sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line), 64, line)

    def test_a_scenario_cannot_command_the_terminal(self) -> None:
        shown = self.on_terminal("--detail", "full", text=(ROOT / "tests/report/awkward.json").read_text(), NO_COLOR="1")
        self.assertNotRegex(shown, r"[\x00-\x09\x0b-\x1f]")
        self.assertIn(r"\u001b[2J\n", shown)
        self.assertIn("/{x}[fault:y]", shown)

    def test_a_step_that_never_settles_is_told_only_as_far_as_shows_it(self) -> None:
        run = self.zksim("run", "-", "--max-actions", "50000", stdin=NEVER_SETTLES, status=3)
        self.assertIn(run.stdout.count("'echo' hears"), range(2, 20))
        self.assertIn("and so on", run.stdout)
        self.assertIn("echo", run.stderr)


if __name__ == "__main__":
    unittest.main()
