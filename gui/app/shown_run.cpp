#include "gui/app/shown_run.h"

#include <chrono>

namespace zksim::gui {

ShownRun::ShownRun(std::shared_ptr<History> history, std::shared_ptr<Judge> judge)
    : history_{std::move(history)}, judge_{std::move(judge)} {}

void ShownRun::play(double seconds) {
  constexpr std::uint64_t kActions = 256;
  const auto began = std::chrono::steady_clock::now();
  while (judge_->play(kActions)) {
    if (std::chrono::duration<double>{std::chrono::steady_clock::now() - began}.count() > seconds) return;
  }
  judgement_ = judge_->judgement();
}

const Inquiry* ShownRun::inquiry() const {
  if (is_over() && !inquiry_) inquiry_ = std::make_unique<Inquiry>(*history_);
  return inquiry_.get();
}

}  // namespace zksim::gui
