"""Runs a program on a terminal of its own, and types at it."""

import os
import pty
import select
import subprocess
import time
from pathlib import Path

from harness import ENVIRONMENT

PATIENCE_SECONDS = 60


class Terminal:
    def __init__(self, *command: str) -> None:
        self.ours, self.theirs = pty.openpty()
        environment = ENVIRONMENT | {"TERM": "xterm", "NO_COLOR": "1"}
        self.process = subprocess.Popen(command, env=environment, preexec_fn=lambda: os.login_tty(self.theirs), pass_fds=[self.theirs])

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.ours)
        os.close(self.theirs)

    def type(self, keys: str) -> None:
        """Once the program sleeps: a prompt shows just before its reader is ready for a signal."""
        while Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()[0] in "RD":
            time.sleep(0.01)
        os.write(self.ours, keys.encode())

    def answer(self, keys: str, until: str) -> str:
        self.type(keys)
        seen = b""
        while until.encode() not in seen:
            assert select.select([self.ours], [], [], PATIENCE_SECONDS)[0], f"no {until!r} in {seen!r}"
            seen += os.read(self.ours, 4096)
        return seen.decode()

    def leave(self, keys: str) -> int:
        self.type(keys)
        return self.process.wait(PATIENCE_SECONDS)
