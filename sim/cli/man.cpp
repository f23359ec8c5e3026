#include <fmt/format.h>

#include <ostream>

#include "sim/cli/command.h"

namespace zksim {
namespace {

constexpr std::string_view kClosingSections = R"(.SH EXIT STATUS
.TP
0
All holds.
.TP
1
An expectation, property or guarantee failed, or the run deadlocked.
.TP
2
Bad input or usage, or a file that could not be read or written.
.TP
3
A limit ended the work before a verdict.
.PP
Over many files, 2 wins over 1, and 1 over 3.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If set, there is no colour unless \fB\-\-color always\fR asks for it.
.TP
.BR LANGUAGE ", " LC_ALL ", " LC_MESSAGES ", " LANG
Choose the language, unless \fB\-\-lang\fR does.
.TP
.B GITHUB_ACTIONS
If "true", \fBverify\fR also prints its failures as annotations, and no other output can be a workflow command.
.SH SEE ALSO
The visualizer, \fBzksim\-gui \-\-help\fR, and the manual's pages in share/doc/zksim.
)";

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text)
    escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string{letter};
  return escaped;
}

void print_options(const Usage& usage, std::ostream& out) {
  for (const Option& option : usage.options) {
    const std::string value = option.value.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(option.value));
    out << fmt::format(".TP\n\\f{}{}\\fR{}\n{}\n", option.positional() ? 'I' : 'B', roff(option.name), value,
                       roff(help_text(option)));
  }
}

class ManCommand : public Command {
 public:
  Exit run(const Context& context) override {
    const CommandLine line;
    const Usage& zksim = line.usage();
    context.out << ".TH ZKSIM 1\n.SH NAME\nzksim \\- simulate and explain ZooKeeper's watchers\n"
                << ".SH SYNOPSIS\n\\fBzksim\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR...]\n"
                << ".SH DESCRIPTION\n"
                << roff(zksim.summary) << "\n.SH OPTIONS\n";
    print_options(zksim, context.out);
    context.out << ".SH COMMANDS\n";
    for (const Usage& command : zksim.commands) {
      context.out << fmt::format(".SS zksim {}\n{}.\n", command.name, roff(command.summary));
      print_options(command, context.out);
    }
    context.out << kClosingSections;
    return Exit::Holds;
  }
};

const RegisteredCommand<ManCommand> registered_man{"man",
                                                   "Print the man page; read it with zksim man | man -l -"};

}  // namespace
}  // namespace zksim
