#include <fmt/format.h>

#include <algorithm>

#include "sim/explain/captions/labels.h"
#include "sim/explain/causal/causal_graph.h"
#include "sim/platform/text.h"
#include "sim/report/exports.h"
#include "sim/text/wrap.h"

namespace zksim {
namespace {

constexpr std::size_t kLabelColumns = 44;

/// Graphviz expands backslash escapes and HTML entities even within quotes.
std::string dot_escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') safe += '\\';
    safe += letter;
    if (letter == '&') safe += "amp;";
  }
  return safe;
}

struct Cause {
  std::size_t record = 0;
  bool sets_off = false;
};

class Digraph {
 public:
  Digraph(const Program& program, std::span<const Record> records, const ExportOptions& options)
      : program_{program}, records_{records}, options_{options} {}

  std::string text() {
    std::size_t nodes = 0;
    for (std::size_t record = 0; record < records_.size(); ++record) nodes += is_shown(record) ? 1U : 0U;
    if (nodes > kMaxDotNodes) refuse_export(program_, "dot", kMaxDotNodes, "events at this --detail");
    write_head();
    const CausalGraph graph{records_, WatchLifetimes{records_, program_.pool()}};
    for (std::size_t record = 0; record < records_.size(); ++record) {
      sources_.push_back(shown_sources(graph, record));
      if (is_shown(record)) write_node(record);
    }
    return out_ + "}\n";
  }

 private:
  [[nodiscard]] bool is_shown(std::size_t record) const {
    if (options_.detail == Detail::Full) return true;
    const Event& event = records_[record].event;
    return records_[record].step >= 0 && event.kind != EventKind::StepStarted &&
           is_told_at(options_.detail, event);
  }

  /// The nearest causes that are shown: an edge passes through the events that are not.
  [[nodiscard]] std::vector<Cause> shown_sources(const CausalGraph& graph, std::size_t record) const {
    std::vector<Cause> found;
    const auto add = [&](Cause source) {
      const auto known = std::ranges::find(found, source.record, &Cause::record);
      if (known == found.end()) return found.push_back(source);
      known->sets_off = known->sets_off || source.sets_off;
    };
    for (const CausalEdge& edge : graph.edges_to(record)) {
      if (is_shown(edge.cause)) {
        add({edge.cause, sets_off(edge.kind)});
        continue;
      }
      for (const Cause source : sources_[edge.cause])
        add({source.record, source.sets_off && sets_off(edge.kind)});
    }
    return found;
  }

  void write_head() {
    const std::string title =
        printable(shortened(narration(program_.scenario().title, options_.language), 200));
    out_ = fmt::format(
        "digraph run {{\n"
        "  graph [label=\"{}\", labelloc=t, fontname=\"sans-serif\", fontcolor=\"{}\", bgcolor=\"{}\", "
        "ranksep=0.25]\n"
        "  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\", fontsize=11, "
        "fontcolor=\"{}\", fillcolor=\"{}\", margin=\"0.15,0.08\"]\n"
        "  edge [color=\"{}\", arrowsize=0.7]\n",
        dot_escaped(title), hex(Ink::Text), hex(Ink::Panel), hex(Ink::Text), hex(Ink::Card), hex(Ink::Muted));
  }

  void write_node(std::size_t record) {
    const Caption told = caption(records_[record].event, program_, options_.language);
    std::string label = fmt::format("{}  {} {}\\l", time_label(records_[record].time), symbol(told.phase),
                                    phase_name(told.phase, options_.language));
    for (const std::string_view line : wrapped(told.sentence.plain, kLabelColumns))
      label += dot_escaped(line) + "\\l";
    const bool plain = told.phase == Phase::None;
    out_ += fmt::format("  e{} [label=\"{}\", color=\"{}\", penwidth={}]\n", record + 1, label,
                        hex(plain ? Ink::Rule : ink_of(told.phase)), plain ? 1 : 2);
    for (const Cause source : sources_[record]) {
      out_ += fmt::format("  e{} -> e{}{}\n", source.record + 1, record + 1,
                          source.sets_off ? "" : " [style=dashed]");
    }
  }

  [[nodiscard]] std::string hex(Ink ink) const { return hex_colour(ink, options_.theme); }

  const Program& program_;
  std::span<const Record> records_;
  const ExportOptions& options_;
  std::vector<std::vector<Cause>> sources_;  // by record
  std::string out_;
};

}  // namespace

std::string to_dot(const Program& program, std::span<const Record> records, const ExportOptions& options) {
  return Digraph{program, records, options}.text();
}

}  // namespace zksim
