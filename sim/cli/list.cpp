#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "sim/cli/command.h"
#include "sim/platform/text.h"
#include "sim/scenario/reader.h"

namespace zksim {
namespace {

class ListCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {{.name = "PART", .target = &part_, .help = "Only the names that contain this, such as recipes"},
            {.name = "--names", .target = &only_names_, .help = "Leave out the titles"}};
  }

  Exit run(const Context& context) override {
    std::vector<std::string> names = bundled_scenarios();
    std::erase_if(names, [&](const std::string& name) { return name.find(part_) == std::string::npos; });
    if (names.empty()) throw BadInput{fmt::format("no bundled scenario has \"{}\" in its name", part_)};
    std::size_t width = 0;
    for (const std::string& name : names) width = std::max(width, name.size());
    for (const std::string& name : names) {
      context.out << (only_names_ ? name : fmt::format("{:{}}  {}", name, width, title(name, context)))
                  << '\n';
    }
    return Exit::Holds;
  }

 private:
  static std::string title(const std::string& name, const Context& context) {
    return printable(narration(read_scenario(open_bundled(name)).title, context.language));
  }

  std::string part_;
  bool only_names_ = false;
};

const RegisteredCommand<ListCommand> registered_list{"list",
                                                     "List the bundled scenarios, which open by name"};

}  // namespace
}  // namespace zksim
