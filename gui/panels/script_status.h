#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "gui/app/view.h"
#include "sim/check/properties.h"

namespace zksim::gui {

/// The properties, the scripts' threads and the published values at the event on show.
class ScriptStatus {
 public:
  /// The threads that stand at one line.
  struct Mark {
    Ink ink{};
    std::string threads;
  };

  void update(const View& view);
  /// It only grows during a run, so that what is below does not jump about.
  [[nodiscard]] float height(float most) const;
  void draw(const Box& box);

  /// Null if no thread is there.
  [[nodiscard]] const Mark* mark(std::uint32_t line) const;
  /// The line of the thread that last moved or was clicked.
  [[nodiscard]] std::uint32_t focus() const { return focus_; }

 private:
  enum class Sign : std::uint8_t { None, Holds, Broken, Open, Thread };
  struct Row {
    Sign sign{};
    Ink ink = Ink::Text;
    std::string name;
    std::string detail;
    std::string tooltip;
    std::uint32_t line = 0;
  };

  void add_property(const View& view, std::size_t index, const State& state);
  void add_threads(const View& view, ClientId client);
  void add_values(const View& view, ClientId client);
  void draw_row(const Row& row, Box box);

  std::uint64_t revision_ = 0;
  std::size_t now_ = 0;
  Language language_{};
  std::unique_ptr<Properties> properties_;
  std::vector<Row> rows_;
  std::size_t most_rows_ = 0;
  std::map<std::uint32_t, Mark> marks_;
  std::uint32_t focus_ = 0;
};

}  // namespace zksim::gui
