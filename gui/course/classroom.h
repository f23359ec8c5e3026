#pragma once

#include "sim/course/gradebook.h"

namespace zksim::gui {

/// The course that the window teaches, and how far the user has got with it.
struct Classroom {
  Course course;
  bool is_bundled = true;
  Gradebook gradebook;
  bool touring = false;
};

}  // namespace zksim::gui
