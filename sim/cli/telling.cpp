#include "sim/cli/telling.h"

#include <ostream>

#include "sim/platform/github_actions.h"
#include "sim/report/exports.h"
#include "sim/report/story.h"

namespace zksim {
namespace {

template <class Enum>
Option choice(const char* name, std::string& target, const char* help, const char* value) {
  return {.name = name,
          .target = &target,
          .help = help,
          .value = value,
          .choices = {kWords<Enum>.begin(), kWords<Enum>.end()}};
}

/// Keeps a run for an export, which unlike a History never needs its states again.
class Keeper : public Observer {
 public:
  Keeper(const Player& player, const Program& program, std::string_view format)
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

/// Plays a run unheard, to learn how much of it is worth telling.
class Rehearsal : public Observer {
 public:
  Rehearsal(const Program& program, Limits limits) : player_{program, limits} {
    Sink sink{this};
    ending = player_.play(sink);
  }

  [[nodiscard]] EventKinds interests() const override { return event_kinds({EventKind::Settled}); }
  void on(const Event& /*event*/, const World& /*world*/) override { settled_at_ = player_.actions(); }

  /// Of a step that never settles, only the beginning: enough to see what goes round.
  [[nodiscard]] bool cuts_short() const {
    return ending.kind == Ending::Kind::Limit && player_.actions() > settled_at_ + kEndlessActions;
  }

  void perform(Player& player, Observer& audience) const {
    Sink sink{&audience};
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

}  // namespace

Option Telling::detail_option() {
  return choice<Detail>(
      "--detail", detail_,
      "How much to tell: calls and callbacks; also each stage of a watch; or every event, from the start-up",
      "LEVEL");
}

Option Telling::theme_option() {
  return choice<Theme>("--theme", theme_, "The colours of svg and dot", "THEME");
}

Ending Telling::tell(std::string_view format, const Program& program, Limits limits,
                     const Context& context) const {
  const ExportOptions options{context.language, from_word<Detail>(detail_).value_or(Detail::Normal),
                              from_word<Theme>(theme_).value_or(Theme::Light)};
  const Rehearsal rehearsal{program, limits};
  Player player{program, limits};
  if (format == "story") {
    Story story{program, context.out, {context.language, options.detail, {context.colour, terminal_width()}}};
    rehearsal.perform(player, story);
    story.flush();
    if (rehearsal.cuts_short()) context.out << '\n' << phrase(context.language, "story.endless") << '\n';
  } else {
    Keeper keeper{player, program, format};
    rehearsal.perform(player, keeper);
    const auto draw = format == "svg" ? to_svg : format == "dot" ? to_dot : to_mermaid;
    context.out << safe_for_ci_log(draw(program, keeper.records, options), Escapes::Xml);
  }
  return rehearsal.ending;
}

}  // namespace zksim
