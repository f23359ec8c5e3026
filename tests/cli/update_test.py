import json
import os
import subprocess
import unittest

from harness import ENVIRONMENT, FAILS, NEVER_SETTLES, ZKSIM, ProgramTest, read, scenario, write

HEAD = '{ "tree": { "/a": "v1" }, "clients": { "alice": {}, "bob": {} }, "steps": [\n'


class Update(ProgramTest):
    def updated(self, text: str, *options: str, status: int = 0) -> str:
        path = self.file("s.json", text)
        self.zksim("verify", "--update", "s.json", *options, status=status)
        once = path.read_bytes().decode()
        self.zksim("verify", "--update", "s.json", *options, status=status)
        self.assertEqual(path.read_bytes().decode(), once, "a second update changed it again")
        return once

    def test_a_step_without_expectations_gets_them_all(self) -> None:
        steps = json.loads(self.updated(scenario(read(watch="x"), read(watch="y", expect={}), write())))["steps"]
        self.assertEqual(steps[1]["expect"]["clientWatches"], {"alice": {"data": {"/a": ["x", "y"]}}})
        self.assertEqual(
            steps[2]["expect"],
            {
                "code": "OK",
                "version": 1,
                "callbacks": {"alice": [["x NodeDataChanged /a", "y NodeDataChanged /a"]]},
                "serverWatches": {},
                "clientWatches": {},
                "lastRead": {"alice": {"/a": "v1"}},
                "tree": {"/a": "v2"},
            },
        )

    def test_only_the_values_that_fail_change(self) -> None:
        def text(data: str, more: str) -> str:
            return (
                "\ufeff// 註解\n" + HEAD + '\t{"op":"getChildren", "client":"bob", "path":"/", "say": "a // b", "expect": {\n'
                '\t\t"children": ["zookeeper",  "a"], // unsorted\n'
                f'\t\t"tree": {{"/\\u0061": {data} /* why */ }}, "lastRead": {{}}}}}},\n'
                f'\t{{"op":"create", "client":"bob", "path":"/b", "expect": {{"tree": {{"/a":"v1"{more}}}}}}}\n]}} // end'
            ).replace("\n", "\r\n")

        self.assertEqual(self.updated(text('"old"', "")), text('"v1"', ', "/b": ""'))

    def test_comments_inside_a_value_that_is_replaced_stay(self) -> None:
        text = HEAD + (
            '{ "op": "wait", "for": 1, "expect": { "callbacks": { // she hears it\n'
            '  "alice": ["w NodeDeleted /a/*b" /* once */] } } }] }'
        )
        self.assertEqual(
            self.updated(text),
            HEAD + '{ "op": "wait", "for": 1, "expect": { "callbacks": // she hears it\n  /* once */{} } }] }',
        )

    def test_a_step_of_several_lines_gets_one_more(self) -> None:
        result = self.updated(HEAD + '  {\n    "op": "wait",\n    "for": 1 // briefly\n  }\n] }')
        self.assertRegex(result, r'"for": 1, // briefly\n    "expect": \{ "callbacks": .* \}\n  \}\n')

    def test_a_result_that_is_gone_gives_way_to_the_code(self) -> None:
        result = self.updated(scenario(read(path="/gone", expect={"data": "v1"})))
        self.assertEqual(json.loads(result)["steps"][0]["expect"], {"code": "NONODE"})

    def test_in_a_repeat_only_what_fits_every_turn_is_written(self) -> None:
        inner = [read(op="sync", expect={"code": "NONODE"}), write(expect={"version": 7})]
        result = self.updated(scenario({"op": "repeat", "times": 2, "steps": inner}), status=1)
        expectations = [step["expect"] for step in json.loads(result)["steps"][0]["steps"]]
        self.assertEqual(expectations, [{"code": "OK"}, {"version": 7}])

    def test_a_bad_or_unfinished_scenario_is_left_alone(self) -> None:
        self.assertEqual(self.updated(FAILS + ",", status=2), FAILS + ",")
        self.assertEqual(self.updated(NEVER_SETTLES, "--max-actions", "2000", status=3), NEVER_SETTLES)
        self.assertIn("needs a file", self.zksim("verify", "--update", "-", stdin=FAILS, status=2).stderr)

    def test_a_link_and_the_permissions_stay(self) -> None:
        real = self.file("elsewhere/real.json", FAILS)
        real.chmod(0o640)
        (self.folder / "link.json").symlink_to(real)
        self.zksim("verify", "--update", "link.json")
        self.assertTrue((self.folder / "link.json").is_symlink())
        self.assertEqual(real.stat().st_mode & 0o777, 0o640)
        self.assertEqual(real.read_text(), FAILS.replace("v0", "v1"))

    def test_the_owner_stays(self) -> None:
        if os.geteuid() != 0:
            self.skipTest("only root can give a file away")
        path = self.file("s.json", FAILS)
        os.chown(path, 1234, 5678)
        self.zksim("verify", "--update", "s.json")
        self.assertEqual((path.stat().st_uid, path.stat().st_gid, path.read_text()), (1234, 5678, FAILS.replace("v0", "v1")))

    def test_a_file_that_changes_meanwhile_is_left_as_it_then_is(self) -> None:
        # On two threads, `last` is opened only once s.json has been played, and nothing is written before `first` is done.
        path = self.file("s.json", FAILS)
        first, last = self.folder / "first", self.folder / "last"
        os.mkfifo(first)
        os.mkfifo(last)
        command = [ZKSIM, "verify", "--update", "--jobs", "2", "first", "s.json", "last"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT, stdout=pipe, stderr=pipe, text=True) as run:
            last.write_text("")
            path.write_text(FAILS + "// mine")
            first.write_text("")
            self.assertIn("s.json: has changed since it was read", run.communicate()[1])
        self.assertEqual(path.read_text(), FAILS + "// mine")

    def test_a_large_state_is_written_on_the_last_step_alone(self) -> None:
        creates = [{"client": "bob", "op": "create", "path": f"/n{i}"} for i in range(3000)]
        result = self.updated(scenario(*creates))
        steps = json.loads(result)["steps"]
        self.assertEqual(steps[-2]["expect"], {"code": "OK", "path": "/n2998", "callbacks": {}})
        self.assertEqual(len(steps[-1]["expect"]["tree"]), 3001)
        self.assertLess(len(result), 1_000_000)

    def test_a_write_that_fails_half_way_harms_nothing(self) -> None:
        text = scenario(*[write()] * 40)
        path = self.file("s.json", text)
        self.assertIn("s.json: cannot write", self.shell("ulimit -f 4; zksim verify --update s.json", status=2).stderr)
        self.assertEqual(path.read_text(), text)
        self.assertEqual(list(self.folder.iterdir()), [path])


if __name__ == "__main__":
    unittest.main()
