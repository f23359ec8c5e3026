#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

#include "sim/cli/command.h"

namespace zksim {
namespace {

constexpr std::string_view kBash = R"(_zksim() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD-1]}} command= each choices
  for each in "${{COMP_WORDS[@]:1:$((COMP_CWORD-1))}}"; do
    case $each in {commands}) command=${{command:-$each}} ;; esac
  done
  case $command,$before,$word in
{cases}    ,*) choices='{names}' ;;
    *) [[ -z $word ]] || [[ -n $(compgen -f -- "$word") ]] || choices=$("${{COMP_WORDS[0]}}" list --names 2>/dev/null) ;;
  esac
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}}
complete -o default -F _zksim zksim
)";

/// The lines of the shell's `case` for one command's options and their values.
std::string cases(std::string_view command, const std::vector<Option>& options) {
  std::string lines;
  std::string names = "--help";
  for (const Option& option : options) {
    if (option.positional()) continue;
    names += " " + option.name;
    if (std::holds_alternative<bool*>(option.target)) continue;
    lines +=
        fmt::format("    {},{},*) choices='{}' ;;\n", command, option.name, fmt::join(option.choices, " "));
  }
  return lines + fmt::format("    {},*,-*) choices='{}' ;;\n", command, names);
}

class CompletionCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {{.name = "SHELL", .target = &shell_, .help = "For which shell", .choices = {"bash", "zsh"}}};
  }

  Exit run(const Context& context) override {
    const CommandLine line;
    const std::vector<Option>& shared = line.usage().options;
    std::vector<std::string> names;
    std::string all_cases = cases("", shared);
    for (Usage command : line.usage().commands) {
      names.push_back(command.name);
      command.options.insert(command.options.end(), shared.begin(), shared.end());
      all_cases += cases(command.name, command.options);
    }
    if (shell_ == "zsh") context.out << "autoload -U +X bashcompinit && bashcompinit\n";
    context.out << fmt::format(kBash, fmt::arg("commands", fmt::to_string(fmt::join(names, "|"))),
                               fmt::arg("cases", all_cases),
                               fmt::arg("names", fmt::to_string(fmt::join(names, " "))));
    return Exit::Holds;
  }

 private:
  std::string shell_ = "bash";
};

const RegisteredCommand<CompletionCommand> registered_completion{
    "completion", "Print shell completion; load it with source <(zksim completion)"};

}  // namespace
}  // namespace zksim
