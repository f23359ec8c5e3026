#include "gui/web/page.h"

#include <cstdlib>
#include <memory>

#include "gui/shell/host.h"

/// Defined in web/library.js. The caller frees the answer.
extern "C" char* zksim_ask_page(const char* request);

namespace zksim::gui {

std::string page_text(const PageValue& value) {
  return value.dump(-1, ' ', false, PageValue::error_handler_t::replace);
}

PageValue ask_page(std::string_view name, const PageValue& arguments) {
  const std::string request = page_text({{"name", name}, {"arguments", arguments}});
  const std::unique_ptr<char, decltype(&std::free)> answer{zksim_ask_page(request.c_str()), std::free};
  return PageValue::parse(answer.get());
}

Theme default_theme() { return ask_page("prefersLight") == true ? Theme::Light : Theme::Dark; }

}  // namespace zksim::gui
