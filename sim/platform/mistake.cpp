#include "sim/platform/mistake.h"

#include <utility>

#include "sim/platform/text.h"

namespace zksim {
namespace {

std::string describe_all(const std::vector<Mistake>& mistakes) {
  std::string text;
  for (const Mistake& mistake : mistakes) text += (text.empty() ? "" : "\n") + describe(mistake);
  return text;
}

}  // namespace

std::string describe(const Mistake& mistake) {
  std::string where = mistake.source;
  for (const std::uint32_t number : {mistake.place.line, mistake.place.column}) {
    if (number != 0) where += (where.empty() ? "" : ":") + std::to_string(number);
  }
  return printable(where.empty() ? mistake.message : where + ": " + mistake.message);
}

BadInput::BadInput(std::vector<Mistake> mistakes)
    : std::runtime_error{describe_all(mistakes)}, mistakes_{std::move(mistakes)} {}

BadInput::BadInput(std::string message) : BadInput{"", {}, std::move(message)} {}

BadInput::BadInput(std::string source, Place place, std::string message)
    : BadInput{std::vector{Mistake{std::move(source), place, std::move(message)}}} {}

}  // namespace zksim
