#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "sim/course/course.h"

namespace zksim {

/// How a unit went.
struct Score {
  std::size_t right = 0;  // of its questions
  std::size_t moves = 0;  // of a challenge
  friend bool operator==(const Score&, const Score&) = default;
};

/// What a learner has done, kept in a file. A file that cannot be understood is left as it is.
class Gradebook {
 public:
  /// With an empty path, nothing is kept.
  explicit Gradebook(std::string file = "");
  /// The one in the user's configuration folder.
  [[nodiscard]] static Gradebook of_user();

  /// Why progress is not being kept, in English; empty if all is well.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }

  /// The best so far of the scenario of this name; nothing if it is not done.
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
  void keep();

  std::string file_;
  std::string trouble_;
  ByName<Score> scores_;
  bool toured_ = false;
};

}  // namespace zksim
