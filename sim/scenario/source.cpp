#include "sim/scenario/source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "sim/platform/embedded.h"
#include "sim/platform/file.h"
#include "sim/platform/text.h"
#include "sim/scenario/link.h"

namespace zksim {
namespace {

namespace fs = std::filesystem;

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

bool is_scenario_file_name(std::string_view name) {
  std::string ending{name.substr(std::min(name.rfind('.'), name.size()))};
  for (char& letter : ending) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return ending == ".json" || ending == ".jsonc";
}

Source open_bundled(const std::string& typed) {
  std::string name = typed;
  if (name.starts_with(kFolder)) name.erase(0, kFolder.size());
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

Source open_file(const std::string& name) {
  if (is_shared_link(name) && !path_exists(name)) return open_link(name);
  if (name == "-") return {.name = "<stdin>", .text = read_standard_input()};
  return {.name = name, .text = read_file(name), .origin = Origin::File};
}

Source open_source(const std::string& name) {
  const bool is_missing = file_type(name) == FileType::Missing && !is_link(name);
  if (name == "-" || !is_missing || is_shared_link(name)) return open_file(name);
  if (is_scenario_file_name(name)) throw BadInput{name, {}, "no such file"};
  return open_bundled(name);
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

std::string path_beside(const Source& source, std::string_view file) {
  return fs::path{source.origin == Origin::Text ? "" : source.name}.parent_path() / file;
}

std::string read_beside(const Source& source, std::string_view file) {
  const std::string path = path_beside(source, file);
  if (source.origin == Origin::Bundled) {
    const auto bytes = embedded_file(fs::path{path}.lexically_normal().string());
    if (!bytes) throw BadInput{path, {}, "no such bundled file"};
    return std::string{*bytes};
  }
  if (source.origin == Origin::Link)
    throw BadInput{path, {}, "is a file, and a link must hold its own script"};
  if (!is_inside(path, path_beside(source, ".")))
    throw BadInput{path, {}, "is outside the scenario's folder; a script must be in that folder or below it"};
  if (path_exists(path) && !is_plain_file(path)) throw BadInput{path, {}, "is not a regular file"};
  return read_file(path);
}

}  // namespace zksim
