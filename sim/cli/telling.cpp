#include "sim/cli/telling.h"

#include <ostream>

#include "sim/report/exports.h"
#include "sim/report/story.h"

namespace zksim {
namespace {

template <class Enum>
Option choice(std::string name, std::string& target, std::string help, std::string value) {
  return {.name = std::move(name),
          .target = &target,
          .help = std::move(help),
          .value = std::move(value),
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

Ending tell_story(const Program& program, Player& player, Detail detail, const Context& context) {
  Story story{program, context.out, {context.language, detail, {context.colour, terminal_width()}}};
  Sink sink{&story};
  Ending ending = player.play(sink);
  story.flush();
  return ending;
}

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
  Player player{program, limits};
  if (format == "story") return tell_story(program, player, options.detail, context);
  Keeper keeper{player, program, format};
  Sink sink{&keeper};
  Ending ending = player.play(sink);
  const auto draw = format == "svg" ? to_svg : to_mermaid;
  context.out << draw(program, keeper.records, options);
  return ending;
}

}  // namespace zksim
