#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "sim/platform/mistake.h"

namespace zksim {

/// Collects what is wrong with one text, which must outlive it.
class Mistakes {
 public:
  Mistakes(std::string source, std::string_view text);

  [[nodiscard]] Place place(std::size_t offset) const;
  [[nodiscard]] std::size_t count() const { return found_.size(); }

  /// Throws once there are too many to read.
  void add(std::size_t offset, std::string message);
  /// Ignores later mistakes at this offset, where a broken value has been blanked out.
  void suppress(std::size_t offset) { suppressed_.push_back(offset); }
  /// Throws the mistakes so far, followed by `why` the checking stops here.
  [[noreturn]] void stop(std::string why);
  /// For a mistake that leaves the rest of the text unreadable.
  [[noreturn]] void give_up(std::size_t offset, std::string message);
  /// Throws them as BadInput, in the order of the text.
  void throw_if_any();

 private:
  [[nodiscard]] Place advanced(Place place, std::size_t from, std::size_t to) const;
  [[nodiscard]] std::vector<Mistake> in_order();

  std::string source_;
  std::string_view text_;
  std::vector<Place> checkpoints_;  // the place of every 64th byte, so that `place` scans only a few
  std::vector<Mistake> found_;
  std::vector<std::size_t> suppressed_;
};

/// The start of a user's text in quotes, for a message.
[[nodiscard]] std::string cited(std::string_view text);

}  // namespace zksim
