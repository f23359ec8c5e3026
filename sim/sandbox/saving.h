#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>
#include "sim/scenario/scenario.h"
#include "sim/scenario/source.h"
#include "sim/text/catalogue.h"

// Saving a branch as edits to the text that was opened, and telling first what of that text would be lost.
namespace zksim {

/// Something in a file that saving over the file would not keep.
struct Loss {
  enum class Kind : std::uint8_t { Step, Schedule, Expect, Say, Ask, Edits };
  Place place;
  Kind kind{};
  OutcomeKey key{};  // of an Expect

  friend auto operator<=>(const Loss&, const Loss&) = default;
};

template <>
inline constexpr auto kWords<Loss::Kind> = words("step", "schedule", "expect", "say", "ask", "edits");

[[nodiscard]] std::string describe(const Loss& loss, Language language);

/// The text that a sandbox began from. A branch is saved as a change to it, so that its author's words stay.
class Original {
 public:
  /// `scenario` is what the source was read as.
  Original(Source source, const Scenario& scenario);

  /// The sandbox began without so many of the last steps, as a lesson does until its questions are answered.
  void hide_last_steps(std::size_t count) { hidden_steps_ = count; }

  /// What saving the branch at that path would take out of this file, and no earlier save has.
  [[nodiscard]] std::vector<Loss> losses(Scenario branch, const std::string& path) const;
  void save(Scenario branch, const std::string& path);

 private:
  [[nodiscard]] bool is_at(const std::string& path) const;
  [[nodiscard]] bool finds_script_from(const Source& copy, const std::string& file) const;
  [[nodiscard]] std::vector<Loss> complete(Scenario& branch, const Scenario& written) const;

  Source source_;
  std::size_t hidden_steps_ = 0;
  std::optional<std::string> last_saved_;  // over the source's own file
  std::set<Loss> lost_;                    // in that save
};

/// Writes the text at its name, unless it could not be read back from there.
void write_scenario(const Source& file);

}  // namespace zksim
