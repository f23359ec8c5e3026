#include <fmt/format.h>

#include "gui/draw/widgets.h"
#include "gui/stage/cards.h"
#include "sim/explain/captions/labels.h"

namespace zksim::gui {
namespace {

constexpr float kIndent = 14;
constexpr int kMostIndents = 6;
constexpr float kNameColumn = 104;

std::string_view kind_of(const WatchTable::Entry& entry) {
  if (entry.modes.has(WatcherMode::PersistentRecursive)) return "recursive";
  return entry.modes.has(WatcherMode::Persistent) ? "persistent" : word(static_cast<Manager>(entry.table));
}

/// Who watches the node in one manager, as a chip at the right of its row.
void draw_watches(const View& view, WatchTable::Row watches, Box& row) {
  const auto is_live = [](const WatchTable::Entry& entry) { return entry.mark != Mark::Removed; };
  const auto first = std::ranges::find_if(watches, is_live);
  if (first == watches.end()) return;
  const auto count = std::ranges::count_if(watches, is_live);
  const ClientId client = view.world().connections[ConnectionId{first->value}].client;
  const std::string_view manager = word(static_cast<Manager>(first->table));
  const std::string full =
      count == 1 ? fmt::format("{} · {}", kind_of(*first), name_label(view.program.name(client)))
                 : fmt::format("{} × {}", manager, count);
  const std::string text = chip_width(full) <= row.width() * 0.45F ? full : fmt::format("{}", count);
  const Box box = row.take_right(chip_width(text)).with_height(20);
  chip(box, text, Ink::Register);
  tooltip(box, tr("watchedBy", {{"watches", full}}));
  row.take_right(5);
}

const DataNode* node_before(const StageView& stage, ServerId server, PathId path) {
  return stage.scene.before() != nullptr ? stage.scene.before()->servers[server].tree.find(path) : nullptr;
}

void draw_contents(const StageView& stage, ServerId server, const ZnodeRow& znode, const DataNode& node,
                   Box row) {
  const View& view = stage.view;
  const DataNode* before = node_before(stage, server, znode.path);
  if (znode.mark == Mark::Changed && before != nullptr) {
    Box half = Box{row}.take_left(row.width() * 0.4F);
    row.left = label(half, data_label(view.pool()[before->data]), kMonoMuted).right + 6;
    take_label(row, "→", kMonoMuted, 6);
  }
  if (node.data != kEmptyText || znode.mark == Mark::Changed) {
    const Ink ink = znode.mark == Mark::Untouched ? Ink::Text : Ink::Trigger;
    take_label(row, data_label(view.pool()[node.data], 80), {Face::MonoSmall, ink});
  }
  if (!node.stat.ephemeral_owner || row.width() < 50) return;
  const ClientId owner = view.world().sessions[node.stat.ephemeral_owner].client;
  label(row, tr("ephemeral", {{"client", name_label(view.program.name(owner))}}), kMuted);
}

std::string details(const View& view, PathId path, const DataNode& node) {
  return fmt::format("{} = {}\nversion {} · czxid {} · mzxid {} · pzxid {}",
                     path_label(view.pool()[path], 300), data_label(view.pool()[node.data], 300),
                     node.stat.version, zxid_label(node.stat.czxid), zxid_label(node.stat.mzxid),
                     zxid_label(node.stat.pzxid));
}

void draw_znode(const StageView& stage, ServerId server, const ZnodeRow& znode, Box row) {
  const View& view = stage.view;
  const DataNode* node = view.world().servers[server].tree.find(znode.path);
  if (znode.mark != Mark::Untouched)
    fill(row.inset(0, 1), {node != nullptr ? Ink::Trigger : Ink::Remove, 0.15F}, 5);
  if (hovered(row)) fill(row.inset(0, 1), {Ink::Muted, 0.14F}, 5);
  mark_lit(view, row.inset(1, 0), [&](const Event& lit) {
    return lit.kind == EventKind::NodeChanged && lit.server == server && lit.path == znode.path;
  });
  const Box whole = row;
  stage.menu.attach(row, {.kind = Thing::Kind::Znode, .server = server, .path = znode.path});
  row = row.inset(7, 0);
  for (int level = 0; level < std::min(znode.depth, kMostIndents); ++level) {
    const Box indent = row.take_left(kIndent);
    line({indent.left + 4, indent.top}, {indent.left + 4, indent.bottom}, Ink::Rule);
  }
  const WatchTable& watches = stage.scene.server(view, server).watch_table;
  for (const Manager manager : {Manager::Child, Manager::Data}) {
    draw_watches(view, watches.find(static_cast<std::uint8_t>(manager), znode.path.index), row);
  }
  const bool bare = node == nullptr || (node->data == kEmptyText && !node->stat.ephemeral_owner);
  const Box name =
      label(Box{row}.take_left(row.width() * (bare ? 1 : 0.62F)),
            znode.depth == 0 ? "/" : view.pool().name(znode.path),
            {Face::Mono, node != nullptr ? Ink::Text : Ink::Remove, Align::Left, node == nullptr});
  if (node == nullptr) return;
  row.take_left(std::max(name.right + 10, std::min(whole.left + kNameColumn, row.centre().x - 20)) -
                row.left);
  draw_contents(stage, server, znode, *node, row);
  if (hovered(whole) && mouse().x < row.right) tooltip(whole, details(view, znode.path, *node));
}

}  // namespace

void draw_znodes(const StageView& stage, ServerId server, const Box& box) {
  const ServerScene& scene = stage.scene.server(stage.view, server);
  list("znodes", box.inset(-7, 0), scene.znodes.size(), kTableRow, scene.marked_znode,
       [&](std::size_t place, Box row) { draw_znode(stage, server, scene.znodes[place], row); });
}

}  // namespace zksim::gui
