#include <fmt/format.h>

#include <algorithm>

#include "sim/explain/captions/labels.h"
#include "sim/explain/chart/timeline.h"
#include "sim/platform/text.h"
#include "sim/report/exports.h"

namespace zksim {
namespace {

/// Mermaid shows an entity such as #59; as plain text, so all punctuation that could be markup is written so.
std::string mermaid_escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "!#$%&*:;<>?@\\^`{|}~";
  std::string safe;
  for (const char letter : text) {
    if (kSpecial.find(letter) == std::string_view::npos) {
      safe += letter;
    } else {
      safe += fmt::format("#{};", static_cast<int>(letter));
    }
  }
  return safe;
}

/// Mermaid's arrows take no time, so each stands where its server sends or receives it.
class Diagram {
 public:
  Diagram(const Timeline& timeline, const ExportOptions& options) : timeline_{timeline}, options_{options} {
    const std::string_view title = narration(timeline.program->scenario().title, options.language);
    if (!title.empty())
      head_ += fmt::format("  title {}\n", mermaid_escaped(printable(shortened(title, 200))));
    const std::size_t left = (timeline.actors.size() + 1) / 2;
    for (std::size_t i = 0; i < left; ++i) add_actor(i);
    for (std::size_t i = 0; i < timeline.servers.size(); ++i) add_server(ServerId::at(i));
    for (std::size_t i = left; i < timeline.actors.size(); ++i) add_actor(i);
    for (const Mark& gap : timeline.gaps)
      add_line(gap.first, "Note over s1", gap_label(gap, timeline, options.language));
  }

  [[nodiscard]] std::string text() {
    std::ranges::stable_sort(lines_, {}, [](const auto& line) { return line.first; });
    std::string all = head_;
    for (const auto& line : lines_) all += line.second;
    return all;
  }

 private:
  void add_actor(std::size_t place) {
    const Actor& actor = timeline_.actors[place];
    const std::string id = fmt::format("c{}", place + 1);
    add_participant(id, actor.name);
    for (const Mark& mark : actor.sent)
      add_arrow(mark.last == kUnfinished ? mark.first : mark.last, mark, id, server_of(mark));
    for (const Mark& mark : actor.received) add_arrow(mark.first, mark, server_of(mark), id);
    for (const Mark& mark : actor.callbacks) add_note(mark, id);
    for (const Mark& mark : actor.notes) add_note(mark, id);
  }

  void add_server(ServerId server) {
    const std::string id = server_name(server);
    const LaneTracks& tracks = timeline_.servers[server.index];
    add_participant(id, server_label(server, timeline_, options_.language));
    for (const Mark& mark : tracks.notes) add_note(mark, id);
    if (options_.detail == Detail::Brief) return;
    for (const Mark& mark : tracks.symbols) {
      if (mark.phase != Phase::Trigger) add_note(mark, id);
    }
  }

  void add_participant(std::string_view id, std::string_view name) {
    lines_.emplace_back(-1, counted(fmt::format("  participant {} as {}\n", id, mermaid_escaped(name))));
  }

  void add_arrow(std::uint32_t at, const Mark& mark, std::string_view from, std::string_view to) {
    const EventKind kind = timeline_.event(mark.first).kind;
    const std::string_view arrow = mark.lost                             ? "--x"
                                   : kind == EventKind::NotificationSent ? "-)"
                                   : kind == EventKind::ReplySent        ? "-->>"
                                                                         : "->>";
    add_line(at, fmt::format("{}{}{}", from, arrow, to), label(mark));
  }

  void add_note(const Mark& mark, std::string_view over) {
    add_line(mark.first, fmt::format("Note over {}", over), label(mark));
  }

  void add_line(std::uint32_t at, std::string_view start, std::string_view words) {
    lines_.emplace_back(at, counted(fmt::format("  {}: {}\n", start, mermaid_escaped(words))));
  }

  std::string counted(std::string line) {
    bytes_ += line.size();
    if (head_.size() + bytes_ > kMaxMermaidBytes)
      refuse_export(*timeline_.program, "mermaid", kMaxMermaidBytes, "bytes");
    return line;
  }

  [[nodiscard]] std::string label(const Mark& mark) const {
    const std::string text = mark_label(mark, timeline_, options_.language).text;
    return mark.phase == Phase::None ? text : fmt::format("{} {}", symbol(mark.phase), text);
  }

  [[nodiscard]] std::string server_of(const Mark& mark) const {
    return server_name(timeline_.event(mark.first).server);
  }

  const Timeline& timeline_;
  const ExportOptions& options_;
  std::string head_ = "sequenceDiagram\n";
  std::vector<std::pair<std::int64_t, std::string>> lines_;  // with the records that order them
  std::size_t bytes_ = 0;
};

}  // namespace

std::string to_mermaid(const Program& program, std::span<const Record> records,
                       const ExportOptions& options) {
  const ChartIndex index{program, records, {.start_up = options.detail == Detail::Full}};
  return Diagram{index.timeline(), options}.text();
}

}  // namespace zksim
