#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "gui/shell/font_finder.h"

namespace zksim::gui {

/// Asks fontconfig which installed font draws a character, and reads each file once.
class InstalledFonts : public FontFinder {
 public:
  InstalledFonts();
  ~InstalledFonts() override;

  [[nodiscard]] const FontFile* find(const FaceSpec& face, char32_t character) override;

 private:
  struct Rankings;

  const FontFile& open(const std::string& path, int index, const FaceSpec& face);

  std::unique_ptr<Rankings> rankings_;
  std::map<std::string, std::string> bytes_;
  std::map<std::pair<std::string, int>, FontFile> fonts_;
};

}  // namespace zksim::gui
