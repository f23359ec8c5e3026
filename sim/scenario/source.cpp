#include "sim/scenario/source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "sim/platform/embedded.h"
#include "sim/platform/file.h"
#include "sim/platform/text.h"

namespace zksim {
namespace {

constexpr std::string_view kFolder = "scenarios/";
constexpr std::string_view kExtension = ".json";

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('/') + 1); }

std::string not_found(std::string_view name, const std::vector<std::string>& bundled) {
  std::vector<std::string_view> names;
  names.reserve(bundled.size());
  for (const std::string& full : bundled) names.push_back(last_part(name) == name ? last_part(full) : full);
  const auto nearest = nearest_word(name, names);
  return "no such file or bundled scenario" +
         (nearest ? fmt::format("; did you mean \"{}\"?", *nearest) : " (zksim list shows those)");
}

}  // namespace

Source open_bundled(const std::string& typed) {
  std::string name = typed;
  if (name.starts_with(kFolder)) name.erase(0, kFolder.size());
  // A missing "one-shot.json" is a missing file: quietly playing another would mislead.
  if (name.ends_with(kExtension) && name != typed) name.resize(name.size() - kExtension.size());
  const std::vector<std::string> bundled = bundled_scenarios();
  std::vector<std::string> matches;
  std::copy_if(bundled.begin(), bundled.end(), std::back_inserter(matches),
               [&](const std::string& full) { return full == name || full.ends_with("/" + name); });
  if (std::find(matches.begin(), matches.end(), name) != matches.end()) matches = {name};
  if (matches.empty()) throw BadInput{typed, {}, not_found(name, bundled)};
  if (matches.size() > 1) {
    throw BadInput{
        typed, {}, fmt::format("more than one scenario has this name: {}", fmt::join(matches, ", "))};
  }
  const std::string file = fmt::format("{}{}{}", kFolder, matches.front(), kExtension);
  return {.name = file, .text = std::string{*embedded_file(file)}, .origin = Origin::Bundled};
}

Source open_source(const std::string& name) {
  if (name == "-") return {.name = "<stdin>", .text = read_standard_input()};
  std::error_code ignored;
  if (std::filesystem::status(name, ignored).type() == std::filesystem::file_type::not_found) {
    return open_bundled(name);
  }
  return {.name = name, .text = read_file(name), .origin = Origin::File};
}

std::vector<std::string> bundled_scenarios() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files(kFolder)) {
    if (!file.name.ends_with(kExtension)) continue;
    names.emplace_back(
        file.name.substr(kFolder.size(), file.name.size() - kFolder.size() - kExtension.size()));
  }
  return names;
}

std::string read_beside(const Source& source, std::string_view file) {
  const auto folder = std::filesystem::path{source.origin == Origin::Text ? "" : source.name}.parent_path();
  if (source.origin != Origin::Bundled) return read_file((folder / file).string());
  const std::string name = (folder / file).lexically_normal().string();
  const auto bytes = embedded_file(name);
  if (!bytes) throw BadInput{name, {}, "no such bundled file"};
  return std::string{*bytes};
}

}  // namespace zksim
