import itertools
import unittest
from xml.etree import ElementTree

from harness import FAILS, NEVER_SETTLES, PASSES, Json, ProgramTest, read, scenario, write


class Verify(ProgramTest):
    def test_a_failure_shows_expected_beside_actual_with_file_line_and_step(self) -> None:
        self.file("a b.json", scenario(read(watch="w"), write(expect={"version": 1, "callbacks": {}})))
        self.assertEqual(
            self.zksim("verify", "a b.json", status=1).stdout,
            "FAIL  a b.json\n"
            'a b.json:3: step 2 (bob setData /a): "callbacks" is not as expected\n'
            "  expected: {}\n"
            '  actual:   { "alice": ["w NodeDataChanged /a"] }\n'
            "0 passed, 1 failed\n",
        )

    def test_each_key_holds_when_right_and_fails_when_wrong(self) -> None:
        create = {"client": "bob", "op": "create", "path": "/b"}
        cases: list[tuple[Json, str, object, object]] = [
            (read(), "code", "OK", "NONODE"),
            (read(), "data", "v1", ""),
            (write(), "version", 1, 0),
            (create, "path", "/b", "/c"),
            (read(op="getChildren", path="/"), "children", ["zookeeper", "a"], ["a"]),
            (read(), "stat", {"dataLength": 2, "ephemeralOwner": ""}, {"dataLength": 2, "ephemeralOwner": "bob"}),
            (read(**{"async": True}), "callbacks", {"alice": ["async getData OK /a"]}, {}),
            (read(watch="w"), "serverWatches", {"data": {"/a": ["alice"]}}, {"child": {"/a": ["alice"]}}),
            (read(watch="w"), "clientWatches", {"alice": {"data": {"/a": ["w"]}}}, {}),
            (read(), "lastRead", {"alice": {"/a": "v1"}}, {"bob": {"/a": "v1"}}),
            (create, "tree", {"/a": "v1", "/b": ""}, {"/a": "v1"}),
            (read(watch="w"), "counters", {"watches": 1, "requests": 1}, {"watches": 1, "requests": 2}),
        ]
        for step, key, right, wrong in cases:
            with self.subTest(key):
                self.zksim("verify", "-", stdin=scenario(step | {"expect": {key: right}}))
                run = self.zksim("verify", "-", stdin=scenario(step | {"expect": {key: wrong}}), status=1)
                self.assertIn(f'"{key}" is not as expected', run.stdout)

    def test_only_an_inner_list_leaves_the_order_of_callbacks_open(self) -> None:
        x, y = "x NodeDataChanged /a", "y NodeDataChanged /a"
        for heard, status in ([[y, x]], 0), ([x, y], 0), ([y, x], 1), ([[x]], 1), ([[x, y, y]], 1):
            text = scenario(read(watch="x"), read(watch="y"), write(expect={"callbacks": {"alice": heard}}))
            self.zksim("verify", "-", stdin=text, status=status)

    def test_a_missing_result_is_explained_by_the_code(self) -> None:
        run = self.zksim("verify", "-", stdin=scenario(read(path="/gone", expect={"data": ""})), status=1)
        self.assertIn("as the call gave NONODE", run.stdout)

    def test_in_a_repeat_the_first_turn_that_fails_is_told(self) -> None:
        text = scenario({"op": "repeat", "times": 5, "steps": [write(expect={"version": 1})]})
        output = self.zksim("verify", "-", stdin=text, status=1).stdout
        self.assertIn("step 1, turn 2 (bob setData /a)", output)
        self.assertIn("failed 3 more times", output)

    def test_of_long_values_only_what_differs_is_shown(self) -> None:
        tree = {f"/n{i}": "same" for i in range(500)}
        text = scenario({"op": "wait", "for": 1, "expect": {"tree": tree | {"/n321": "other"}}}, tree=tree)
        output = self.zksim("verify", "-", stdin=text, status=1).stdout
        self.assertIn('expected: { "/n321": "other" }\n  actual:   { "/n321": "same" }\n', output)

    def test_a_property_holds_or_fails_at_its_line_or_is_bad_input(self) -> None:
        def verify(quantifier: str, check: str, status: int) -> str:
            text = scenario(write(), properties=[{quantifier: "it is v2", "check": check}])
            return self.zksim("verify", "-", stdin=text, status=status).stdout

        self.assertIn("1 property", verify("finally", "data('/a') == 'v2'", 0))
        self.assertRegex(verify("always", "data('/a') == 'v2'", 1), "<stdin>:1: .*it is v2")
        self.assertIn("(0 expectations, 13 guarantees)", verify("sometimes", "false", 0))
        verify("always", "data(", 2)

    def test_bad_input_wins_over_a_failure_and_that_over_a_limit(self) -> None:
        ranked = [("bad.json", "{", 2), ("fails.json", FAILS, 1), ("limit.json", NEVER_SETTLES, 3), ("ok.json", PASSES, 0)]
        for name, text, _ in ranked:
            self.file(name, text)
        for (first, _, status), (second, _, _) in itertools.combinations_with_replacement(ranked, 2):
            self.zksim("verify", "--max-actions", "2000", second, first, status=status)

    def test_a_folder_is_reported_in_name_order_on_any_number_of_threads(self) -> None:
        names = [f"all/{group}/{i:02}.json" for group in "ab" for i in range(15)]
        for i, name in enumerate(names):
            self.file(name, scenario({"op": "repeat", "times": 300 if i % 7 == 0 else 1, "steps": [write()]}))
        for skipped in "all/.hidden/x.json", "all/notes.txt", "all/scenario.schema.json":
            self.file(skipped, "not a scenario")
        output = self.zksim("verify", "all", "--jobs", "4").stdout
        self.assertEqual([line.split()[1] for line in output.splitlines()[:-1]], names)
        self.assertEqual(output, self.zksim("verify", "all", "./all/a/00.json", "--jobs", "1").stdout)

    def test_finding_no_scenario_is_bad_input(self) -> None:
        (self.folder / "empty").mkdir()
        self.assertIn("no .json scenario", self.zksim("verify", "empty", status=2).stderr)
        self.assertIn("no such file", self.zksim("verify", "missing.json", status=2).stderr)

    def test_junit_has_every_file_and_keeps_their_text_as_text(self) -> None:
        self.file("all/bad.json", '{"steps": [], "\\u001b<x>": 1}')
        self.file("all/fails <&>.json", scenario(read(expect={"data": "]]>\x1b\uffff&"}), title="\x00<b>"))
        self.file("all/limit.json", NEVER_SETTLES)
        self.file("all/ok.json", PASSES)
        run = self.zksim("verify", "all", "--junit", "report.xml", "--max-actions", "2000", status=2)
        self.assertNotIn("\x1b", run.stdout + run.stderr)
        self.assertIn("1 passed, 1 failed, 1 bad input, 1 stopped at a limit", run.stdout)
        suite = ElementTree.parse(self.folder / "report.xml").getroot()[0]
        self.assertEqual([suite.get(count) for count in ("tests", "failures", "errors")], ["4", "1", "2"])
        self.assertEqual(
            {case.get("name"): [part.tag for part in case if part.tag != "system-out"] for case in suite},
            {"all/bad.json": ["error"], "all/fails <&>.json": ["failure"], "all/limit.json": ["error"], "all/ok.json": []},
        )
        self.assertIn('expected: "]]>\\u001b\\uffff&"', suite[1].findtext("failure", ""))
        self.assertIn("echo", suite[2].findtext("error", ""))

    def test_a_tree_that_grows_for_ever_meets_its_own_limit_under_a_cap_of_2_gb(self) -> None:
        if self.shell("ulimit -v 2000000; zksim --version || true").stdout == "":
            self.skipTest("a sanitizer needs far more address space")
        create = {"client": "bob", "op": "create", "path": "/n{i}"}
        self.file("s.json", scenario({"op": "repeat", "times": 10**8, "steps": [create]}, servers=11))
        run = self.shell("ulimit -v 2000000; zksim verify s.json", status=3)
        self.assertIn("stopped at the limit of 800 MB of simulated state", run.stdout)

    def test_github_actions_gets_annotations(self) -> None:
        self.file("a,b.json", scenario(read(expect={"data": "100%"})))
        self.assertIn(
            '\n::error file=a%2Cb.json,line=2::step 1 (alice getData /a): "data" is not as expected'
            '%0A  expected: "100%25"%0A  actual:   "v1"\n',
            self.zksim("verify", "a,b.json", status=1, GITHUB_ACTIONS="true").stdout,
        )


if __name__ == "__main__":
    unittest.main()
