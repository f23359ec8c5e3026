#include <utility>

#include "gui/app/app.h"
#include "gui/dialogs/dialogs.h"
#include "gui/draw/widgets.h"
#include "sim/scenario/values.h"

namespace zksim::gui {
namespace {

class StepDialog : public Dialog {
 public:
  explicit StepDialog(Offer offer)
      : offer_{std::move(offer)}, duration_{duration_text(offer_.step.duration)} {
    if (offer_.asks_path) fields_.push_back({"path", &offer_.step.path});
    if (offer_.asks_data) fields_.push_back({"data", &offer_.step.data});
    if (offer_.asks_duration) fields_.push_back({"duration", &duration_});
  }

  [[nodiscard]] std::string title(const View& view) const override {
    return step_label(offer_.step, view.language);
  }
  [[nodiscard]] float height(const View& /*view*/, float /*width*/) const override {
    return kRow * static_cast<float>(fields_.size()) + kButtonRow;
  }

  Intent draw(const View& /*view*/) override {
    Box box = free_space();
    bool entered = false;
    for (const Field& field : fields_) {
      Box row = box.take_top(kRow);
      label(row.take_left(90), tr(std::string{"field."} + field.name), {Face::Body, Ink::Muted});
      entered |= text_field(field.name, row, *field.text, std::exchange(focus_, false));
    }
    const std::optional<Millis> duration = parse_duration(duration_);
    offer_.step.duration = duration.value_or(0);
    Box buttons = box.take_bottom(kControlHeight);
    entered |= take_button(buttons, tr("doIt"), true);
    if (take_button(buttons, tr("cancel"))) return closing();
    if (!duration) label(buttons, tr("badDuration"), {Face::Body, Ink::Fault});
    focus_ = entered;  // a step that is refused leaves the dialog open, to be mended
    return entered && duration ? Intent{&App::act, offer_.step} |= closing(&App::dismiss_notice) : Intent{};
  }

 private:
  static constexpr float kRow = 40;

  struct Field {
    const char* name;
    std::string* text;
  };

  Offer offer_;
  std::string duration_;
  std::vector<Field> fields_;
  bool focus_ = true;
};

}  // namespace

std::shared_ptr<Panel> step_dialog(Offer offer) { return std::make_shared<StepDialog>(std::move(offer)); }

}  // namespace zksim::gui
