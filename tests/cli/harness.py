"""Runs the real zksim, which $ZKSIM names, in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
ZKSIM = Path(os.environ["ZKSIM"]).resolve()
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name not in ("GITHUB_ACTIONS", "LANGUAGE", "NO_COLOR")},
    "LC_ALL": "C.UTF-8",
    "PATH": f"{ZKSIM.parent}:{os.environ['PATH']}",
}

Json = dict[str, Any]
Run = subprocess.CompletedProcess[str]


def scenario(*steps: Json, **keys: Any) -> str:
    """Alice, Bob and /a, with step N on line N + 1."""
    head = json.dumps({"tree": {"/a": "v1"}, "clients": {"alice": {}, "bob": {}}, **keys})
    return head[:-1] + ', "steps": [\n' + ",\n".join(map(json.dumps, steps)) + "\n]}\n"


def read(**keys: Any) -> Json:
    return {"client": "alice", "op": "getData", "path": "/a", **keys}


def write(**keys: Any) -> Json:
    return {"client": "bob", "op": "setData", "path": "/a", "data": "v2", **keys}


PASSES = scenario(read(expect={"data": "v1"}))
FAILS = scenario(read(expect={"data": "v0"}))
NEVER_SETTLES = scenario(
    read(watch="echo"),
    write(),
    watchers={
        "echo": {
            "on": {
                "NodeDataChanged": [
                    {"op": "exists", "path": "/a", "watch": "echo"},
                    {"op": "setData", "path": "/a", "data": "again"},
                ]
            }
        }
    },
)


class ProgramTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="zksim test ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def file(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def command(self, *words: str, status: int = 0, stdin: str = "", **variables: str) -> Run:
        run = subprocess.run(
            words, cwd=self.folder, input=stdin, env=ENVIRONMENT | variables, capture_output=True, encoding="utf-8"
        )
        self.assertEqual(run.returncode, status, f"{words}\n{run.stdout[-2000:]}{run.stderr[-2000:]}")
        return run

    def zksim(self, *arguments: str, status: int = 0, stdin: str = "", **variables: str) -> Run:
        return self.command(str(ZKSIM), *arguments, status=status, stdin=stdin, **variables)

    def shell(self, script: str, status: int = 0) -> Run:
        return self.command("bash", "-euo", "pipefail", "-c", script, status=status)
