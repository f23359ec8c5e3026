#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "gui/draw/face.h"

namespace zksim::gui {

/// One font of a file.
struct FontFile {
  std::string* bytes = nullptr;
  int index = 0;
  float height_per_em = 0;  // ImGui sizes a font by its whole height; 0 if it cannot draw this one
  bool thin = false;        // ImGui draws a variable font at its default weight, which may be a hairline
};

/// Asks fontconfig which installed font draws a character, and reads each file once.
class FontFinder {
 public:
  FontFinder();
  ~FontFinder();

  /// The best font that draws the character, or null if none does.
  [[nodiscard]] const FontFile* find(const FaceSpec& face, char32_t character);

 private:
  struct Rankings;

  const FontFile& open(const std::string& path, int index, const FaceSpec& face);

  std::unique_ptr<Rankings> rankings_;
  std::map<std::string, std::string> bytes_;
  std::map<std::pair<std::string, int>, FontFile> fonts_;
};

}  // namespace zksim::gui
