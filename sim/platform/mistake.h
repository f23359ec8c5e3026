#pragma once

#include <compare>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace zksim {

/// Where something stands in its file, from 1; 0 if it came from no file. Columns count characters.
struct Place {
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  friend auto operator<=>(const Place&, const Place&) = default;
};

/// An error in the user's input. `source` names the file, if there is one.
struct Mistake {
  std::string source;
  Place place;
  std::string message;
};

/// "file:line:column: message", less the parts that are not known. Safe for a terminal.
[[nodiscard]] std::string describe(const Mistake& mistake);

/// Bad input or usage, or a file that cannot be read or written. `what()` has one line a mistake.
class BadInput : public std::runtime_error {
 public:
  explicit BadInput(std::vector<Mistake> mistakes);
  explicit BadInput(std::string message);
  BadInput(std::string source, Place place, std::string message);

  [[nodiscard]] const std::vector<Mistake>& mistakes() const { return mistakes_; }

 private:
  std::vector<Mistake> mistakes_;
};

}  // namespace zksim
