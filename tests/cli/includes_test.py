import unittest

from harness import ROOT, ProgramTest

CHECK = str(ROOT / "tests/lint/includes")


class Includes(ProgramTest):
    def test_an_include_that_points_up_or_a_library_out_of_its_folder_is_caught(self) -> None:
        self.file("gui/main.cpp", '#include <imgui.h>\n#include "sim/model/world.h"\n')
        self.file("sim/model/world.h", "#include <vector>\n")
        self.file("sim/platform/file.cpp", "#include <unistd.h>\n")
        self.command(CHECK, ".")
        for header in '"sim/play/player.h"', '"tests/catch.h"', "<imgui.h>", "<lua.hpp>", "<unistd.h>", "<sys/stat.h>", "<csignal>":
            self.file("sim/model/world.h", f"#include {header}\n")
            self.assertIn("sim/model/world.h:1: ", self.command(CHECK, ".", status=1).stdout)


if __name__ == "__main__":
    unittest.main()
