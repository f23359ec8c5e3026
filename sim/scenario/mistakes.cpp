#include "sim/scenario/mistakes.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/platform/text.h"
#include "sim/scenario/limits.h"
#include "sim/scenario/writer.h"

namespace zksim {
namespace {

constexpr std::size_t kCheckpointBytes = 64;

}  // namespace

Mistakes::Mistakes(std::string source, std::string_view text) : source_{std::move(source)}, text_{text} {
  checkpoints_.reserve(text.size() / kCheckpointBytes + 1);
  checkpoints_.push_back({.line = 1, .column = 1});
  for (std::size_t end = kCheckpointBytes; end <= text.size(); end += kCheckpointBytes) {
    checkpoints_.push_back(advanced(checkpoints_.back(), end - kCheckpointBytes, end));
  }
}

Place Mistakes::advanced(Place place, std::size_t from, std::size_t to) const {
  if (from == 0 && text_.starts_with(kByteOrderMark)) from = kByteOrderMark.size();
  for (std::size_t i = from; i < to; ++i) {
    if (static_cast<signed char>(text_[i]) >= ' ') [[likely]] {
      ++place.column;
    } else if (text_[i] == '\n' || (text_[i] == '\r' && !text_.substr(i).starts_with("\r\n"))) {
      place = {.line = place.line + 1, .column = 1};
    } else if (starts_character(text_[i])) {
      ++place.column;
    }
  }
  return place;
}

Place Mistakes::place(std::size_t offset) const {
  offset = std::min(offset, text_.size());
  const std::size_t checkpoint = offset / kCheckpointBytes;
  return advanced(checkpoints_[checkpoint], checkpoint * kCheckpointBytes, offset);
}

void Mistakes::add(std::size_t offset, std::string message) {
  if (std::find(suppressed_.begin(), suppressed_.end(), offset) != suppressed_.end()) return;
  if (found_.size() == limits::kMistakes)
    stop(fmt::format("there are more mistakes than these {}", found_.size()));
  found_.push_back({source_, place(offset), std::move(message)});
}

void Mistakes::stop(std::string why) {
  std::vector<Mistake> all = in_order();
  all.push_back({source_, {}, std::move(why)});
  throw BadInput{std::move(all)};
}

void Mistakes::give_up(std::size_t offset, std::string message) {
  add(offset, std::move(message));
  throw BadInput{in_order()};
}

void Mistakes::throw_if_any() {
  if (!found_.empty()) throw BadInput{in_order()};
}

std::vector<Mistake> Mistakes::in_order() {
  std::ranges::stable_sort(found_, {}, &Mistake::place);
  return std::move(found_);
}

std::string cited(std::string_view text) { return json_string(shortened(text, 60)); }

}  // namespace zksim
