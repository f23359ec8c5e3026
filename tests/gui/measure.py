"""Prints the visualizer's figures in docs/reference/performance.md. It is no test: run it on an optimized build.

ZKSIM=build/bin/zksim ZKSIM_GUI=build/bin/zksim-gui python3 tests/gui/measure.py
"""

import random
import statistics
import time
import unittest
from pathlib import Path

from desktop import DesktopTest, Window, find

AGAIN = {"w": {"on": {"NodeDataChanged": [{"op": "getData", "path": "/config", "watch": "w"}]}}}
READ = {"client": "reader", "op": "getData", "path": "/config", "watch": "w"}
WRITE = {"client": "writer", "op": "setData", "path": "/config", "data": "v{i}"}


def report(name: str, milliseconds: list[float]) -> None:
    print(f"{name}: median {statistics.median(milliseconds):.1f} ms, worst {max(milliseconds):.1f} ms")


def cpu_ticks(window: Window) -> int:
    fields = Path(f"/proc/{window.process.pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) + int(fields[12])


class Measure(DesktopTest):
    def test_first_frame(self) -> None:
        for language in ("en", "zh-Hant"):
            times = []
            for _ in range(9):
                began = time.monotonic()
                window = self.open("one-shot", "--event", "1", "--lang", language)
                times.append((window.first_seen - began) * 1000)
                window.process.terminate()
                window.process.wait()
            report(f"first frame, {language}", times)

    def test_idle(self) -> None:
        window = self.open(self.scenario("two-clients"))
        time.sleep(2)
        before = cpu_ticks(window)
        time.sleep(10)
        print(f"idle: {cpu_ticks(window) - before} clock ticks of CPU in 10 s")

    def test_seeks_in_a_long_run(self) -> None:
        path = self.scenario("crowd", watchers=AGAIN, steps=[READ, {"op": "repeat", "times": 56, "steps": [WRITE]}])
        began = time.monotonic()
        window = self.open(path)
        frame = window.expect("scrubber")
        print(f"{frame['events']} events: played and charted in {time.monotonic() - began:.2f} s")
        scrubber = find(frame, "scrubber")
        assert scrubber is not None
        left, top, right, bottom = map(round, scrubber["box"])
        frames, seeks = [], []
        for x in random.Random(1).sample(range(left + 5, right), 40):
            window.expect()
            window.xdotool("mousemove", x, (top + bottom) // 2, "click", 1)
            frame = window.until(lambda now, old=frame: now["event"] != old["event"])
            seeks.append(frame["answerMs"])
            frames.append(frame["frameMs"])
        report("frame", frames)
        report("seek", seeks)


if __name__ == "__main__":
    unittest.main()
