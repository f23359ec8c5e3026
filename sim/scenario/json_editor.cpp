#include "sim/scenario/json_editor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <map>

#include "sim/platform/text.h"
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

/// Whether two lists can be compared item by item. Only lists of objects can, since the reader sorts lists of
/// names.
bool can_pair_items(Json written, Json before, Json after) {
  const std::size_t count = after.items().count();
  for (const Json item : after.items()) {
    if (!item.is(JsonKind::Object)) return false;
  }
  return count > 0 && written.items().count() == count && before.items().count() == count;
}

}  // namespace

JsonEditor::JsonEditor(std::string_view text)
    : text_{text}, newline_{text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n"} {}

std::vector<JsonEditor::Child> JsonEditor::children(Json container) {
  std::vector<Child> all;
  for (const Json item : container.items()) all.push_back({item.offset(), item.end_offset()});
  for (const auto [key, value] : container.members()) all.push_back({key.offset(), value.end_offset()});
  return all;
}

/// The indentation of the last one that begins a line; none if all share the opening bracket's line.
std::optional<std::string_view> JsonEditor::margin_of(const std::vector<Child>& children) const {
  for (const Child& child : boost::adaptors::reverse(children)) {
    const std::size_t before = text_.find_last_not_of(" \t", child.begin - 1);
    if (text_[before] == '\n') return text_.substr(before + 1, child.begin - before - 1);
  }
  return std::nullopt;
}

/// The end of the comment that follows `offset` on its line, if there is one; else `offset`.
std::size_t JsonEditor::after_line_comment(std::size_t offset) const {
  const std::size_t next = text_.find_first_not_of(" \t", offset);
  if (text_.substr(next).starts_with("//")) return text_.find_first_of("\r\n", next);
  return text_.substr(next).starts_with("/*") ? after_line_comment(text_.find("*/", next + 2) + 2) : offset;
}

void JsonEditor::insert(std::size_t offset, std::optional<std::string_view> margin,
                        const std::vector<std::string>& children, bool more_follow) {
  if (children.empty()) return;
  const std::string gap = margin ? fmt::format("{}{}", newline_, *margin) : " ";
  if (margin) offset = after_line_comment(offset);
  edits_.push_back(
      {offset, offset, fmt::format("{}{}{}", gap, fmt::join(children, "," + gap), more_follow ? "," : "")});
}

void JsonEditor::remove(const Child& child, std::size_t after_separator) {
  std::string comments = comments_in(text_.substr(child.begin, child.end - child.begin));
  // The space before it goes too, unless a comment needs that.
  const bool is_bare = comments.empty() && text_.find_first_not_of(kSpace, after_separator) == child.begin;
  edits_.push_back({is_bare ? after_separator : child.begin, child.end, std::move(comments)});
}

void JsonEditor::rearrange(Json container, const std::vector<std::string>& first,
                           const std::vector<Child>& children) {
  const auto margin = margin_of(children);
  const auto leaves_something = [](const Child& child) { return !child.removed || !child.next.empty(); };
  const auto rest = std::find_if(children.rbegin(), children.rend(), leaves_something).base();
  std::size_t after_separator = container.offset() + 1;
  insert(after_separator, margin, first, rest != children.begin());
  for (auto child = children.begin(); child != children.end(); ++child) {
    const bool more_follow = child + 1 < rest;
    const bool needs_comma = !child->removed && (more_follow || !child->next.empty());
    const std::size_t comma = skip_blank(text_, child->end);
    const bool has_comma = text_[comma] == ',';
    if (child->removed) remove(*child, after_separator);
    if (needs_comma && !has_comma) edits_.push_back({child->end, child->end, ","});
    if (has_comma && !needs_comma) edits_.push_back({comma, comma + 1, ""});
    after_separator = has_comma ? comma + 1 : child->end;
    insert(after_separator, margin, child->next, more_follow);
  }
}

void JsonEditor::add(Json object, std::string_view members) {
  std::vector<Child> all = children(object);
  all.back().next.emplace_back(members);
  rearrange(object, {}, all);
}

void JsonEditor::change(Json value, std::string_view before, std::string_view after) {
  Mistakes none{"", ""};
  change(value, Document{before, none}.root(), Document{after, none}.root());
}

void JsonEditor::change(Json value, std::optional<Json> before, Json after) {
  if (before && before->raw() == after.raw()) return;
  if (!value.members().empty() && !after.members().empty()) return change_members(value, before, after);
  if (!before || !can_pair_items(value, *before, after)) return replace(value, after.raw());
  auto old = before->items();
  auto fresh = after.items();
  for (const Json item : value.items()) {
    change(item, *old, *fresh);
    ++old, ++fresh;
  }
}

void JsonEditor::change_members(Json object, std::optional<Json> before, Json after) {
  const Members written = members_of(object);
  const Members old = members_of(before);
  const Members fresh = members_of(after);
  std::vector<Child> all;
  for (const auto [key, value] : object.members())
    all.push_back(
        {key.offset(), value.end_offset(), old.contains(key.string()) && !fresh.contains(key.string())});
  for (const auto [key, part] : after.members()) {
    const std::optional<Json> old_part = member(old, key.string());
    if (const auto present = member(written, key.string())) {
      change(*present, old_part, part);
    } else if (!old_part || old_part->raw() != part.raw()) {
      all.back().next.push_back(fmt::format("{}: {}", key.raw(), part.raw()));
    }
  }
  rearrange(object, {}, all);
}

void JsonEditor::replace(Json value, std::string_view json) {
  edits_.push_back({value.offset(), value.end_offset(),
                    fmt::format("{}{}", comments_in(value.raw()), fmt::join(split_lines(json), newline_))});
}

std::string JsonEditor::result() {
  std::stable_sort(edits_.begin(), edits_.end(), [](const Edit& a, const Edit& b) {
    return std::pair{a.begin, a.end} < std::pair{b.begin, b.end};
  });
  std::string result;
  std::size_t copied = 0;
  for (const Edit& edit : edits_) {
    result.append(text_.substr(copied, edit.begin - copied)).append(edit.text);
    copied = edit.end;
  }
  return result.append(text_.substr(copied));
}

}  // namespace zksim
