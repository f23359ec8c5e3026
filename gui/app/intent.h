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

  template <class Function, class... Bound>
  requires std::invocable<const Function&, App&, const Bound&...> Intent(Function function,
                                                                         Bound... arguments) {
    functions_.emplace_back([=](App& app) { std::invoke(function, app, arguments...); });
  }

  /// This, then the other.
  Intent& operator|=(const Intent& other) {
    functions_.insert(functions_.end(), other.functions_.begin(), other.functions_.end());
    return *this;
  }

  [[nodiscard]] bool empty() const { return functions_.empty(); }
  void carry_out(App& app) const {
    for (const auto& function : functions_) function(app);
  }

 private:
  std::vector<std::function<void(App&)>> functions_;
};

}  // namespace zksim::gui
