import json
import re
import signal
import subprocess
import unittest

from harness import ENVIRONMENT, FAILS, NEVER_SETTLES, PASSES, ROOT, ZKSIM, ProgramTest, read, scenario, write
from terminal import Terminal

LONG = scenario(*[write()] * 2000)


class Frame(ProgramTest):
    def test_bad_usage_names_the_nearest_word(self) -> None:
        for arguments, advice in (
            ("verfy x", 'did you mean "verify"'),
            ("verify x --junt y", 'did you mean "--junit"'),
            ("run x --format JSON", 'did you mean "json"'),
            ("x.json", "zksim run x.json"),
            ("verify x --jobs 010x", "a whole number from 1 to 1024"),
            ("list --lang fr", "en, zh-Hant"),
            ("run", "FILE is required"),
            ("", "a command is needed"),
        ):
            self.assertIn(advice, self.zksim(*arguments.split(), status=2).stderr)

    def test_run_reports_each_step_and_checks_nothing(self) -> None:
        text = scenario(read(watch="x", expect={"data": "wrong"}), read(watch="y"), write())
        steps = json.loads(self.zksim("run", "-", "--format", "json", stdin=text).stdout)["steps"]
        self.assertEqual(steps[0]["data"], "v1")
        self.assertEqual(steps[2]["callbacks"], {"alice": ["x NodeDataChanged /a", "y NodeDataChanged /a"]})

    def test_a_run_that_never_settles_stops_and_names_its_watcher(self) -> None:
        run = self.zksim("run", "-", "--format", "json", "--max-actions", "2000", stdin=NEVER_SETTLES, status=3)
        self.assertRegex(run.stderr, r"^<stdin>:3:.*limit.*echo")
        self.assertEqual(len(json.loads(run.stdout)["steps"]), 1)

    def test_a_script_is_found_beside_its_scenario(self) -> None:
        self.file("in/s.json", scenario(script="logic.lua"))
        self.assertIn("in/logic.lua: cannot read", self.zksim("verify", "in", status=2).stderr)
        self.file("in/logic.lua", "\ufeff-- saved on Windows\r\n")
        self.zksim("verify", "in")

    def test_what_cannot_be_read_is_refused(self) -> None:
        self.assertIn("Is a directory", self.zksim("run", ".", status=2).stderr)
        self.assertIn("limit of 128 MiB", self.zksim("run", "/dev/zero", status=2).stderr)

    def test_a_full_disk_or_a_closed_pipe_is_told(self) -> None:
        self.file("s.json", LONG)
        self.file("ok.json", PASSES)
        for script, cause in (
            ("zksim run ok.json --format json >/dev/full", "No space left"),
            ("zksim verify ok.json --junit /dev/full", "No space left"),
            ("zksim verify ok.json --junit missing/report.xml", "No such file"),
            ("zksim run s.json --format json | true", "Broken pipe"),
        ):
            self.assertIn(cause, self.shell(script, status=2).stderr)

    def test_ctrl_c_is_told(self) -> None:
        path = self.file("s.json", LONG)
        pipe = subprocess.PIPE
        with subprocess.Popen([ZKSIM, "run", path, "--format", "json"], stdout=pipe, stderr=pipe, env=ENVIRONMENT) as run:
            assert run.stdout
            run.stdout.read(1)
            run.send_signal(signal.SIGINT)
            self.assertIn(b"zksim: interrupted", run.communicate()[1])
        self.assertEqual(run.returncode, -signal.SIGINT)

    def test_new_writes_a_scenario_that_passes_and_overwrites_nothing(self) -> None:
        self.zksim("new", "mine.json", "--schema")
        self.assertIn("1 passed", self.zksim("verify", ".").stdout)
        self.assertEqual((self.folder / "scenario.schema.json").read_text(), self.zksim("schema").stdout)
        path = self.file("mine.json", FAILS)
        self.zksim("new", "mine.json", status=2)
        self.assertEqual(path.read_text(), FAILS)

    def test_every_scenario_is_bundled_and_can_be_copied_out(self) -> None:
        files = sorted(str(path.relative_to(ROOT / "scenarios")) for path in (ROOT / "scenarios").rglob("*.json"))
        names = self.zksim("list", "--names").stdout.split()
        self.assertEqual([name + ".json" for name in names], files)
        for name in {name.split("/")[0]: name for name in names}.values():
            copy = self.zksim("new", "--from", name).stdout
            self.assertEqual(
                self.zksim("run", "-", "--format", "json", stdin=copy).stdout,
                self.zksim("run", name, "--format", "json").stdout,
            )
        self.assertIn(f'did you mean "{names[0]}"', self.zksim("run", names[0] + "x", status=2).stderr)

    def test_completion_offers_commands_options_and_values(self) -> None:
        for typed, offered in ("ver", "verify"), ("verify x --ju", "--junit"), ("--color never run --format js", "json"):
            script = f"""set +eu; source <(zksim completion); COMP_WORDS=(zksim {typed})
                COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _zksim; echo "${{COMPREPLY[@]}}" """
            self.assertEqual(self.shell(script).stdout, offered + "\n")

    def test_zsh_completes_too(self) -> None:
        with Terminal("zsh", "-f", "-o", "emacs") as zsh:
            zsh.answer("autoload -U compinit; compinit -D -u; source <(zksim completion zsh); echo $((6 * 7))up\n", "42up")
            for typed, offered in ("ver", "verify"), ("verify x --ju", "--junit"), ("run lessons/obs", "lessons/observer"):
                zsh.answer(f"zksim {typed}\t\x01printf '<%s>' \n", f"<{offered}>")

    def test_the_man_page_and_the_manual_have_every_command_and_option(self) -> None:
        man = self.zksim("man").stdout.replace("\\-", "-")
        manual = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
        commands = re.findall(r"^  ([a-z]+)  ", self.zksim("--help").stdout, re.M)
        self.assertIn("verify", commands)
        for command in commands:
            for words in f"zksim {command}", *re.findall(r"^  (--[a-z-]+)", self.zksim(command, "--help").stdout, re.M):
                self.assertTrue(words in man and words in manual, f"{words} of {command} is not documented")


if __name__ == "__main__":
    unittest.main()
