#include "gui/stage/stage.h"

#include <cmath>

#include "gui/draw/widgets.h"

namespace zksim::gui {
namespace {

constexpr float kTileWidth = 104;
constexpr float kTileGap = 6;
constexpr float kTallestTile = 76;
constexpr float kBend = 34;

}  // namespace

void StagePanel::set_scene(const View& view) {
  auto key = std::tuple{view.revision, view.now, view.selection.unfolded};
  if (scene_ && key == set_for_) return;
  set_for_ = std::move(key);
  scene_.emplace(view);
  clients_.arrange(view);
  if (view.record().event.server) server_ = view.record().event.server;
  if (!view.world().servers.has(server_)) server_ = ServerId{0};
}

std::vector<Point> StagePanel::draw_ensemble(const StageView& stage, Box column, float card_left) {
  const auto count = static_cast<float>(stage.view.world().servers.size());
  const float gap = count > 7 ? 2 : kTileGap;
  const float height = std::min(kTallestTile, std::floor((column.height() + gap) / count - gap));
  const float spacing = (column.height() - height * count) / (count - 1);
  std::vector<Point> ends;
  for (const ServerId server : stage.view.world().servers.ids()) {
    const Box tile = column.take_top(height);
    column.take_top(spacing);
    const Highlight highlight = highlight_of(stage.view, server);
    draw_card(tile, highlight);
    if (server == server_) {
      outline(tile, Ink::Text, kRadius, 1.5F);
      arrowhead({(tile.right + card_left) / 2 - 1, tile.centre().y}, 9, Direction::Right, Ink::Text);
    }
    draw_server_tile(stage, server, tile);
    dim_card(tile, highlight);
    if (clicked(tile)) server_ = server;
    ends.push_back(tile.left_middle());
  }
  return ends;
}

Intent StagePanel::draw(const View& view, ThingMenu& menu) {
  set_scene(view);
  const StageView stage{view, *scene_, menu};
  const bool ensemble = view.world().servers.size() > 1;
  Box box = view.regions.stage.inset(12, 12);
  const float width = box.width() - (ensemble ? kTileWidth + kBend + 10 : 0);
  const Box card = box.take_right(std::round(width * 0.385F));
  std::vector<Point> ends{{card.left, 0}};
  if (ensemble) {
    box.take_right(10);
    ends = draw_ensemble(stage, box.take_right(kTileWidth), card.left);
  }
  draw_card(card, highlight_of(view, server_));
  draw_server(stage, server_, card);
  const float card_width = std::round(width * (ensemble ? 0.41F : 0.4F));
  return clients_.draw(stage, {box, card_width, box.width() - card_width - (ensemble ? kBend : 0), ends});
}

}  // namespace zksim::gui
