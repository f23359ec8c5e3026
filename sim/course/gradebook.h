#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "sim/course/course.h"

namespace zksim {

/// A learner's result in one unit.
struct Score {
  std::size_t right = 0;  // how many questions were answered rightly
  std::size_t moves = 0;  // how many moves the challenge took
  friend bool operator==(const Score&, const Score&) = default;
};

/// What a learner has done, kept in a file. A file that cannot be understood is left as it is.
class Gradebook {
 public:
  /// With an empty path, nothing is kept.
  explicit Gradebook(std::string file = "");
  /// Opens progress.json in the user's configuration folder.
  [[nodiscard]] static Gradebook of_user();

  /// Why progress is not being kept, in English; empty if all is well.
  [[nodiscard]] const std::string& error() const { return error_; }

  /// The best score so far in the scenario of this name, or nothing if it is not done.
  [[nodiscard]] std::optional<Score> score(const std::string& name) const;
  [[nodiscard]] std::size_t done_in(const Chapter& chapter) const;
  /// The first unit that is not done, or else the first of all.
  [[nodiscard]] const Unit& next_in(const Course& course) const;
  [[nodiscard]] bool has_toured() const { return toured_; }

  void finish(const std::string& name, Score score);
  void finish_tour();

 private:
  void add(const std::string& key, Score score);
  void merge_file();
  void save();

  std::string file_;
  std::string error_;
  ByName<Score> scores_;
  bool toured_ = false;
};

}  // namespace zksim
