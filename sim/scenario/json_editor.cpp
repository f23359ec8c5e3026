#include "sim/scenario/json_editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/scenario/syntax.h"

namespace zksim {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

using Members = std::map<std::string_view, Json>;

Members members_of(std::optional<Json> object) {
  Members members;
  if (!object) return members;
  for (const auto [key, value] : object->members()) members.emplace(key.string(), value);
  return members;
}

std::optional<Json> member(const Members& members, std::string_view key) {
  const auto found = members.find(key);
  return found == members.end() ? std::nullopt : std::optional{found->second};
}

/// Each run of comments in a value's text, with the white space that follows it.
std::string comments_in(std::string_view json) {
  std::string comments;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '"') {
      for (++at; json[at] != '"'; ++at) at += json[at] == '\\' ? 1 : 0;
    } else if (json[at] == '/') {
      const std::size_t end = skip_blank(json, at);
      comments += json.substr(at, end - at);
      at = end - 1;
    }
  }
  return comments;
}

}  // namespace

JsonEditor::JsonEditor(std::string_view text)
    : text_{text}, newline_{text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n"} {}

std::optional<std::string_view> JsonEditor::margin_before(std::size_t offset) const {
  const std::size_t before = text_.find_last_not_of(" \t", offset - 1);
  if (text_[before] != '\n') return std::nullopt;
  return text_.substr(before + 1, offset - before - 1);
}

void JsonEditor::add(Json object, std::string_view members) {
  std::optional<Json::Member> last;
  std::optional<std::string_view> margin;
  for (const Json::Member each : object.members()) {
    last = each;
    if (const auto own = margin_before(each.key.offset())) margin = own;
  }
  const std::size_t after_last = last->value.end_offset();
  if (!margin) return edits_.push_back({after_last, after_last, fmt::format(", {}", members)});
  // A comment after the last member stays on that member's line.
  const std::size_t after_comments = text_.find_last_not_of(kSpace, object.end_offset() - 2) + 1;
  edits_.push_back({after_last, after_last, ","});
  edits_.push_back({after_comments, after_comments, fmt::format("{}{}{}", newline_, *margin, members)});
}

void JsonEditor::change(Json value, std::string_view before, std::string_view after) {
  Mistakes none{"", ""};
  change(value, Document{before, none}.root(), Document{after, none}.root());
}

void JsonEditor::change(Json value, std::optional<Json> before, Json after) {
  if (before && before->raw() == after.raw()) return;
  const Members written = members_of(value);
  const Members old = members_of(before);
  const Members fresh = members_of(after);
  const auto is_gone = [&](const auto& entry) { return !fresh.contains(entry.first); };
  if (written.empty() || std::any_of(old.begin(), old.end(), is_gone)) return replace(value, after.raw());
  std::string added;
  for (const auto [key, part] : after.members()) {
    if (const auto present = member(written, key.string())) {
      change(*present, member(old, key.string()), part);
    } else {
      added += fmt::format("{}{}: {}", added.empty() ? "" : ", ", key.raw(), part.raw());
    }
  }
  if (!added.empty()) add(value, added);
}

void JsonEditor::replace(Json value, std::string_view json) {
  edits_.push_back({value.offset(), value.end_offset(), comments_in(value.raw()).append(json)});
}

std::string JsonEditor::result() {
  std::stable_sort(edits_.begin(), edits_.end(),
                   [](const Edit& a, const Edit& b) { return a.begin < b.begin; });
  std::string result;
  std::size_t copied = 0;
  for (const Edit& edit : edits_) {
    result.append(text_.substr(copied, edit.begin - copied)).append(edit.text);
    copied = edit.end;
  }
  return result.append(text_.substr(copied));
}

}  // namespace zksim
