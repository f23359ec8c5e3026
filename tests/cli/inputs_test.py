"""Which files a command reads, and what a stranger's scenario can reach."""

import json
import os
import re
import unittest
from xml.etree import ElementTree

from harness import FAILS, PASSES, ROOT, ProgramTest, read, scenario, write


class Names(ProgramTest):
    def test_verify_takes_bundled_scenarios_only_when_asked(self) -> None:
        for name in "incidents", "recipes/", "one-shot", "lessons/one-shot":
            self.assertIn("--bundled", self.zksim("verify", name, status=2).stderr)
        self.file("incidents/mine.json", FAILS)
        bundled = len(list((ROOT / "scenarios/incidents").glob("*.json")))
        self.assertIn(f"\n{bundled} passed, 0 failed", self.zksim("verify", "--bundled", "incidents").stdout)
        self.assertIn("1 passed", self.zksim("verify", "--bundled", "one-shot", "lessons/one-shot").stdout)
        self.zksim("verify", "--bundled", "one-shot", "incidents/mine.json", status=1)
        self.assertIn("did you mean", self.zksim("verify", "--bundled", "one-shott", status=2).stderr)
        self.zksim("verify", status=2)

    def test_a_name_that_ends_in_json_is_a_file_in_every_command(self) -> None:
        commands = "run", "why", "explore", "shell", "learn", "verify", "verify --bundled", "new --from"
        for command in commands:
            for name in "scenarios/lessons/one-shot.json", "scenarios/one-shot.json", "one-shot.json":
                with self.subTest(command=command, name=name):
                    self.assertIn(f"{name}: no such file", self.zksim(*command.split(), name, status=2).stderr)
        self.file("mine.json", scenario(read(), title="My own lesson"))
        self.assertIn("My own lesson", self.zksim("learn", "mine.json", XDG_CONFIG_HOME=str(self.folder)).stdout)

    def test_linked_folders_are_followed_each_once(self) -> None:
        self.file("suite/ok.json", PASSES)
        self.file("linked/fails.json", FAILS)
        for link, target in ("suite/a", "../linked"), ("suite/b", "../linked"), ("suite/self", "."), ("linked/back", "../suite"):
            (self.folder / link).symlink_to(target)
        self.assertIn("\n1 passed, 1 failed\n", self.zksim("verify", "suite", "linked", status=1).stdout)
        (self.folder / "suite/gone").symlink_to("../moved")
        self.assertIn("suite/gone: a link that leads nowhere", self.zksim("verify", "suite", status=2).stderr)


class Strangers(ProgramTest):
    def test_a_script_is_a_regular_file_in_the_scenarios_folder_or_below(self) -> None:
        private = self.file("private.lua", "secret = 1")
        self.file("in-too/private.lua", "secret = 1")
        self.file("in/lib/fine.lua", "x = 1")
        inside = self.folder / "in"
        for link, target in ("out.lua", private), ("up", ".."), ("fine.lua", "lib/fine.lua"):
            (inside / link).symlink_to(target)
        os.mkfifo(inside / "pipe.lua")
        outside = "../private.lua", "../missing.lua", str(private), "out.lua", "up/private.lua", "../in-too/private.lua"
        causes = dict.fromkeys(outside, "outside") | {"pipe.lua": "not a regular file", "no/../out.lua": "cannot read"}
        for script, cause in causes.items():
            with self.subTest(script):
                text = scenario(read(expect={"data": "no"}), script=script)
                self.file("in/s.json", text)
                self.assertIn(cause, self.zksim("explore", "in/s.json", "--out", "copy.json", status=2).stderr)
                self.assertIn(cause, self.shell("cd in; zksim run - < s.json", status=2).stderr)
        self.assertFalse((self.folder / "copy.json").exists())
        (self.folder / "alias").symlink_to("in")
        for script in "fine.lua", "lib/fine.lua", "lib/../fine.lua":
            self.file("in/s.json", scenario(read(), script=script))
            self.zksim("verify", "alias/s.json")

    def test_nothing_starts_a_workflow_command_under_github_actions(self) -> None:
        evil = "::error::x ##[error]y"
        steps = write(data=evil, say=f"\u3000{evil}\n{evil}"), read(expect={"data": "##[group]", "version": 9})
        name = "::stop-commands::##[warning].json"
        self.file(name, scenario(*steps, title=evil, tree={"/a": "", "/##[a]": evil}))
        self.file(" ::bad.json", json.dumps({evil: 1}))
        commands = [
            *(["run", name, "--format", form] for form in ("story", "json", "svg", "mermaid", "dot")),
            ["verify", name, " ::bad.json", "::missing", "--junit", "/dev/stdout"],
            ["explore", name, "--out", "/dev/stdout"],
            ["explore", name, "--format", "json"],
            ["shell", name, "--echo", "--save", "/dev/stdout"],
            ["why", name],
            ["learn", name],
            ["new", "--from", name],
            ["run", " ::bad.json"],
            [evil],
        ]
        self.file("typed", f"get /a\nls /\n{evil}\n")
        for words in commands:
            with self.subTest(words):
                script = 'zksim "$@" < typed 2>&1 | cat'
                log = self.command("bash", "-c", script, "-", *words, GITHUB_ACTIONS="true", XDG_CONFIG_HOME=str(self.folder)).stdout
                self.assertRegex(log, "error|stop-commands|bad")
                self.assertNotIn("##[", log)
                starts = re.findall(r"^\s*(::.*?[= :])", log, re.M)
                self.assertEqual(set(starts), {"::error "} if words[0] == "verify" else set())
                self.assertNotRegex(log, r"(?m)^::error file=[^,:]*::error")

    def test_data_that_is_escaped_for_github_actions_means_the_same(self) -> None:
        self.file("s.json", scenario(write(data="##[x]"), read(), title="##[x]"))
        outcome = self.zksim("run", "s.json", "--format", "json", GITHUB_ACTIONS="true").stdout
        self.assertEqual(json.loads(outcome)["steps"][1]["data"], "##[x]")
        picture = self.zksim("run", "s.json", "--format", "svg", GITHUB_ACTIONS="true").stdout
        self.assertIn("##[x]", "".join(ElementTree.fromstring(picture).itertext()))

    def test_many_large_scripts_meet_a_limit(self) -> None:
        script = ["function f() t = {} for i = 1, 25 do t[i] = me:rep(2e5) .. i zk.work(0) end end"]
        race = {"op": "race", "steps": [{"client": "a", "op": "run", "function": "f"}]}
        self.file("s.json", scenario(race, clients={"a": {"count": 200}}, script=script))
        self.assertIn("scripts together are past their limit", self.zksim("verify", "s.json", status=3).stdout)
        self.assertIn("4 MB each in a search", self.zksim("explore", "s.json", status=3).stdout)


if __name__ == "__main__":
    unittest.main()
