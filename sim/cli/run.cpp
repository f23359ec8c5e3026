#include <ostream>

#include "sim/check/expectations.h"
#include "sim/cli/command.h"
#include "sim/platform/github_actions.h"
#include "sim/platform/text.h"
#include "sim/play/outcomes.h"
#include "sim/report/exports.h"
#include "sim/report/story.h"
#include "sim/sandbox/saving.h"
#include "sim/scenario/link.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"

// `zksim run`: plays one scenario, and prints it as a story, a diagram, a link or each step's outcome.
namespace zksim {
namespace {

/// Keeps a run for an export, which unlike a History never needs its states again.
class ExportRecorder : public Observer {
 public:
  ExportRecorder(const Player& player, const Program& program, std::string_view format)
      : player_{player}, program_{program}, format_{format} {}

  [[nodiscard]] bool narrates() const override { return true; }
  void on(const Event& event, const World& /*world*/) override {
    if (records.size() == kMaxExportEvents) refuse_export(program_, format_, kMaxExportEvents, "events");
    records.push_back({event, player_.state().world.now, static_cast<std::uint32_t>(player_.actions()),
                       player_.state().top_level_step()});
  }

  std::vector<Record> records;

 private:
  const Player& player_;
  const Program& program_;
  std::string_view format_;
};

/// Plays a run once with no output, to learn how much of it is worth printing.
class DryRun : public Observer {
 public:
  DryRun(const Program& program, Limits limits) : player_{program, limits} {
    Sink sink{this};
    ending = player_.play(sink);
  }

  [[nodiscard]] EventKinds interests() const override { return event_kinds({EventKind::Settled}); }
  void on(const Event& /*event*/, const World& /*world*/) override { settled_at_ = player_.actions(); }

  /// A step that never settles is printed only far enough to show its loop.
  [[nodiscard]] bool cuts_short() const {
    return ending.kind == Ending::Kind::Limit && player_.actions() > settled_at_ + kEndlessActions;
  }

  void replay(Player& player, Observer& observer) const {
    Sink sink{&observer};
    const std::uint64_t last = cuts_short() ? settled_at_ + kEndlessActions : UINT64_MAX;
    while (player.actions() < last && player.advance(sink)) {
    }
  }

  Ending ending;

 private:
  static constexpr std::uint64_t kEndlessActions = 60;

  Player player_;
  std::uint64_t settled_at_ = 0;
};

/// Prints each step's outcome as it settles, so that a long run needs no memory for them.
Ending print_outcomes(const Program& program, Limits limits, std::ostream& out) {
  std::string_view separator = "\n  ";
  const auto print = [&](const Step& /*step*/, std::int32_t /*iteration*/, Outcome outcome) {
    out << separator << outcome_json(flattened(std::move(outcome)));
    separator = ",\n  ";
  };
  OutcomeRecorder recorder{program, OutcomeRecorder::Steps::TopLevel, print};
  Sink sink{&recorder};
  out << "{\"steps\": [";
  Ending ending = Player{program, limits}.play(sink);
  out << "\n]";
  if (ending.kind != Ending::Kind::Finished) out << ", \"stopped\": " << json_string(ending.message);
  out << "}\n";
  return ending;
}

class RunCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {
        scenario_argument(file_),
        {.name = "--format",
         .target = &format_,
         .help = "What to print",
         .value = "FORMAT",
         .choices = {"story", "json", "svg", "mermaid", "dot", "link"}},
        {"--site", &site_, "For a link: the address of zksim's page", "URL"},
        {"--detail", &detail_,
         "How much to tell: calls and callbacks; also each stage of a watch; or every event, from the "
         "start-up",
         "LEVEL", choices_of<Detail>()},
        {"--theme", &theme_, "The colours of svg and dot", "THEME", choices_of<Theme>()},
        limit_.option(),
    };
  }

  Exit run(const Context& context) override {
    if ((format_ == "link") == site_.empty())
      throw BadInput{"--format link and --site URL go together: a link needs the address of zksim's page"};
    if (format_ == "link") return print_link(context);
    const Program program{load_scenario(file_)};
    const Ending ending =
        format_ == "json" ? print_outcomes(program, limit_.limits(), context.out) : tell(program, context);
    context.out.flush();
    return report_ending(program.scenario(), ending);
  }

 private:
  [[nodiscard]] Exit print_link(const Context& context) const {
    const Source source = open_source(file_);
    const Scenario scenario = read_scenario(source);
    const std::string text = OriginalText{source, scenario}.standalone_text(scenario);
    context.out << safe_for_ci_log(make_link(printable(site_), text)) << '\n';
    return Exit::Holds;
  }

  /// The formats that are for people: the story and the pictures. A run that stops early is told as far as it
  /// got.
  [[nodiscard]] Ending tell(const Program& program, const Context& context) const {
    const ExportOptions options{context.language, from_word<Detail>(detail_).value_or(Detail::Normal),
                                from_word<Theme>(theme_).value_or(Theme::Light)};
    const DryRun dry_run{program, limit_.limits()};
    Player player{program, limit_.limits()};
    if (format_ == "story") {
      Story story{
          program, context.out, {context.language, options.detail, {context.colour, terminal_width()}}};
      dry_run.replay(player, story);
      story.flush();
      if (dry_run.cuts_short()) context.out << '\n' << phrase(context.language, "story.endless") << '\n';
    } else {
      ExportRecorder recorder{player, program, format_};
      dry_run.replay(player, recorder);
      const auto draw = format_ == "svg" ? to_svg : format_ == "dot" ? to_dot : to_mermaid;
      context.out << safe_for_ci_log(draw(program, recorder.records, options), Escapes::Xml);
    }
    return dry_run.ending;
  }

  std::string file_;
  std::string format_ = "story";
  std::string site_;
  std::string detail_ = "normal";
  std::string theme_ = "light";
  ActionLimit limit_;
};

const RegisteredCommand<RunCommand> registered_run{"run", "Play a scenario and tell its story"};

}  // namespace

}  // namespace zksim
