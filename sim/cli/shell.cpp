#include <unistd.h>

#include <ostream>

#include "sim/cli/command.h"
#include "sim/cli/line_editor.h"
#include "sim/cli/playing.h"
#include "sim/cli/terminal.h"
#include "sim/platform/file.h"
#include "sim/platform/text.h"
#include "sim/report/terminal.h"
#include "sim/sandbox/console/console.h"
#include "sim/sandbox/rewrite.h"
#include "sim/scenario/limits.h"
#include "sim/scenario/reader.h"

namespace zksim {
namespace {

class Shell {
 public:
  Shell(Sandbox& sandbox, const Context& context)
      : sandbox_{sandbox}, context_{context}, console_{sandbox, context.language} {}

  void converse() {
    note("console.welcome", {{"release", word(sandbox_.scenario().release)}});
    LineEditor editor{[&](std::string_view typed) {
      return complete(typed, sandbox_.history()->program(), world(), console_.client());
    }};
    while (const auto line = ask(editor)) {
      const ConsoleReply reply = console_.execute(*line);
      if (reply.skipped) note("console.skipped");
      if (!take(reply, 0)) return;
    }
    context_.out << '\n';
  }

  /// Goes on after a line that cannot be used, as zkCli does.
  Exit follow(std::string_view input, bool echo) {
    console_.look_ahead(input);
    std::uint32_t number = 0;
    for (const std::string_view line : split_lines(input)) {
      const std::string prompt = echo ? console_.prompt(world()) : "";
      const std::size_t commands = console_.commands().size();
      const ConsoleReply reply = console_.execute(line);
      if (echo && console_.commands().size() > commands)
        print(console_line(ConsoleLine::Kind::Note, "", prompt + console_.commands().back()));
      if (!take(reply, ++number)) break;
    }
    return refused_ ? Exit::BadInput : Exit::Holds;
  }

 private:
  const World& world() {
    sandbox_.play();
    return sandbox_.history()->state().world;
  }

  /// With unsaved work, it takes a second Ctrl-C to leave.
  const std::atomic<bool>& guard_work() {
    return warn_on_interrupt(
        sandbox_.has_unsaved_work() ? '\n' + phrase(context_.language, "console.unsaved") + '\n' : "");
  }

  std::optional<std::string> ask(LineEditor& editor) {
    const std::atomic<bool>& warned = guard_work();
    context_.out.flush();
    const std::string prompt = console_.prompt(world());
    std::optional<std::string> line = editor.read(prompt);
    if (!line && warned) line = editor.read(prompt);
    guard_work();
    return line;
  }

  /// False after `quit`. `line` is its number in piped input.
  bool take(const ConsoleReply& reply, std::uint32_t line) {
    for (const ConsoleLine& each : reply.lines) {
      if (each.kind == ConsoleLine::Kind::Refusal) {
        refuse(each.text.plain, line);
      } else {
        print(each);
      }
    }
    try {
      if (!reply.save_to.empty()) save(reply.save_to);
    } catch (const BadInput& error) {
      refuse(error.what(), line);
    }
    return !reply.quits;
  }

  void save(const std::string& path) {
    sandbox_.save(path);
    note("console.saved", {{"file", path}});
  }

  void refuse(const std::string& problem, std::uint32_t line) {
    refused_ = true;
    context_.out.flush();
    to_standard_error((line > 0 ? describe({"<stdin>", {line, 1}, problem}) : problem) + "\n");
  }

  void note(std::string_view key, std::initializer_list<Argument> arguments = {}) {
    print({.kind = ConsoleLine::Kind::Note, .text = message(context_.language, key, arguments)});
  }

  void print(const ConsoleLine& line) {
    const std::optional<Text> row = shared_row(line, console_.client());
    if (!row) return;
    std::string out;
    Terminal{.colour = context_.colour}.append_lines(out, *row);
    context_.out << out;
  }

  Sandbox& sandbox_;
  const Context& context_;
  Console console_;
  bool refused_ = false;
};

class ShellCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {
        {.name = "FILE", .target = &file_, .help = "A scenario to go on from, in place of an empty world"},
        {.name = "--save",
         .target = &save_,
         .help = "At the end, write the session as a scenario",
         .value = "FILE"},
        {.name = "--echo", .target = &echo_, .help = "Print each piped command after its prompt"},
        {.name = "--zookeeper",
         .target = &release_,
         .help = "Whose behaviour",
         .value = "RELEASE",
         .choices = {kWords<Release>.begin(), kWords<Release>.end()}},
        {.name = "--servers",
         .target = &servers_,
         .help = "How many servers",
         .value = "N",
         .least = 1,
         .most = limits::kServers}};
  }

  Exit run(const Context& context) override {
    Sandbox sandbox{starting_point()};
    sandbox.play();
    const Exit start = report_ending(sandbox.scenario(), sandbox.history()->ending().value_or(Ending{}));
    if (start != Exit::Holds) return start;
    Shell shell{sandbox, context};
    Exit status = Exit::Holds;
    if (isatty(STDIN_FILENO) != 0) {
      shell.converse();
    } else {
      status = shell.follow(read_standard_input(), echo_);
    }
    if (!save_.empty()) sandbox.save(save_);
    return status;
  }

 private:
  [[nodiscard]] Scenario starting_point() const {
    if (file_ == "-") throw BadInput{"the shell reads commands from standard input, so FILE cannot be -"};
    Scenario scenario = file_.empty() ? empty_world({"alice"}) : load_scenario(file_);
    if (release_.empty() && !servers_) return scenario;
    scenario.release = from_word<Release>(release_).value_or(scenario.release);
    scenario.servers = static_cast<std::uint32_t>(servers_.value_or(scenario.servers));
    refit(scenario);
    return scenario;
  }

  std::string file_;
  std::string save_;
  std::string release_;
  std::optional<std::int64_t> servers_;
  bool echo_ = false;
};

const Registered<ShellCommand> registered_shell{"shell",
                                                "Type or pipe zkCli's commands, for several clients at once"};

}  // namespace
}  // namespace zksim
