#pragma once

#include "gui/shell/input.h"

struct GLFWwindow;

namespace zksim::gui {

/// From now on, what the user does in the window goes into `input`.
void listen_to(GLFWwindow* window, Input& input);

}  // namespace zksim::gui
