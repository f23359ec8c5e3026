#pragma once

#include <concepts>
#include <functional>
#include <vector>

namespace zksim::gui {

class App;

/// What the user asked for in a frame. It is carried out after the frame, so that a View never changes while
/// it is drawn. If it throws BadInput, the window shows the message.
///
///     if (clicked(row)) return Intent{&App::seek, record};
///     intent |= [=](App& app) { app.act(step); };
class Intent {
 public:
  Intent() = default;

  template <class Deed, class... Arguments>
  requires std::invocable<const Deed&, App&, const Arguments&...> Intent(Deed deed, Arguments... arguments) {
    deeds_.emplace_back([=](App& app) { std::invoke(deed, app, arguments...); });
  }

  /// This, then the other.
  Intent& operator|=(const Intent& other) {
    deeds_.insert(deeds_.end(), other.deeds_.begin(), other.deeds_.end());
    return *this;
  }

  [[nodiscard]] bool empty() const { return deeds_.empty(); }
  void carry_out(App& app) const {
    for (const auto& deed : deeds_) deed(app);
  }

 private:
  std::vector<std::function<void(App&)>> deeds_;
};

}  // namespace zksim::gui
