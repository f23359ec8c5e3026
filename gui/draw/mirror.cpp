#include "gui/draw/mirror.h"

namespace zksim::gui {

Mirror& mirror() {
  static Mirror the_mirror;
  return the_mirror;
}

Mirror::Part::Part(std::string_view name) : outer_{std::exchange(mirror().part_, name)} {}

Mirror::Part::~Part() { mirror().part_ = outer_; }

void Mirror::begin_frame(std::string pressed) {
  pressed_ = std::move(pressed);
  items_.clear();
}

void Mirror::add_text(std::string_view text) {
  if (!part_.empty() && !text.empty()) items_.push_back({part_, std::string{text}});
}

bool Mirror::add_control(std::string_view text) {
  if (part_.empty()) return false;
  if (!items_.empty() && !items_.back().is_control && items_.back().text == text) items_.pop_back();
  items_.push_back({part_, std::string{text}, true});
  return items_.back().id() == pressed_;
}

}  // namespace zksim::gui
