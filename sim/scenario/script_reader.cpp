#include "sim/scenario/script_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/platform/text.h"
#include "sim/scenario/limits.h"

namespace zksim {
namespace {

/// Lines that each end in one \n, as on whichever system they were saved.
std::string plain_lines(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) plain += text[i] == '\r' ? '\n' : text[i];
  }
  return plain.ends_with('\n') ? plain : plain + '\n';
}

std::string script_file(const Values& values, Json json, const Source& source) {
  if (!json.string().ends_with(".lua") || json.string().find('\0') != std::string_view::npos) {
    values.refuse(json, "\"script\" is the name of a .lua file, or a list of lines");
    return "";
  }
  std::string text;
  try {
    text = source.script_text ? *source.script_text : read_beside(source, json.string());
  } catch (const BadInput& error) {
    values.refuse(json, error.what());
  }
  if (const auto offset = first_bad_byte(text)) {
    const std::uint32_t line = Mistakes{"", text}.place(*offset).line;
    values.refuse(json,
                  fmt::format("line {} of {} is not UTF-8; save it as UTF-8", line, cited(json.string())));
  }
  return plain_lines(text);
}

Property property(const Values& values, Json json) {
  Property property{.place = values.place(json)};
  if (!values.allow_keys(json, words("always", "finally", "sometimes", "check"))) return property;
  int quantifiers = 0;
  for (const auto [key, value] : json.members()) {
    if (const auto quantifier = from_word<Quantifier>(key.string())) {
      property.quantifier = *quantifier;
      property.name = values.narration(value);
      ++quantifiers;
    }
  }
  if (quantifiers != 1) {
    values.refuse(json,
                  R"(a property has its name under exactly one of "always", "finally" and "sometimes")");
  }
  if (const auto check = values.required(json, "a property", "check")) property.check = values.text(*check);
  return property;
}

}  // namespace

ScriptSource read_script(const Values& values, Json json, const Source& source) {
  ScriptSource script{.place = values.place(json)};
  if (json.is(JsonKind::String)) {
    script.file = json.string();
    script.text = script_file(values, json, source);
    return script;
  }
  for (const Json item : values.items(json)) {
    const std::string lines = plain_lines(values.text(item));
    script.text += lines;
    const auto count = static_cast<std::size_t>(std::count(lines.begin(), lines.end(), '\n'));
    script.lines.insert(script.lines.end(), count, values.place(item).line);
  }
  return script;
}

std::vector<Property> read_properties(const Values& values, Json json) {
  values.limit_size(json, limits::kProperties, "properties");
  std::vector<Property> properties;
  for (const Json item : values.items(json)) properties.push_back(property(values, item));
  return properties;
}

}  // namespace zksim
