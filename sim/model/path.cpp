#include "sim/model/path.h"

#include <utf8proc.h>

#include <string>

namespace zksim {
namespace {

bool is_banned(utf8proc_int32_t code) {
  return code <= 0x1F || (code >= 0x7F && code <= 0x9F) || (code >= 0xD800 && code <= 0xF8FF) ||
         code >= 0xFFF0;
}

bool has_banned_character(std::string_view text) {
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    const auto length = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size()), &code);
    if (length < 0 || is_banned(code)) return true;
    text.remove_prefix(static_cast<std::size_t>(length));
  }
  return false;
}

}  // namespace

PathProblem path_problem(std::string_view path, bool sequential) {
  if (!path.starts_with('/')) return PathProblem::NotAbsolute;
  if (!sequential && path == "/") return PathProblem::None;
  if (!sequential && path.ends_with('/')) return PathProblem::TrailingSlash;
  const std::string closed = std::string{path} + (sequential ? "1/" : "/");
  const auto has = [&](std::string_view part) { return closed.find(part) != std::string::npos; };
  if (has("//")) return PathProblem::EmptySegment;
  if (has("/./") || has("/../")) return PathProblem::Relative;
  return has_banned_character(path) ? PathProblem::BannedCharacter : PathProblem::None;
}

}  // namespace zksim
