#include "sim/text/language.h"

#include "sim/platform/process.h"

namespace zksim {
namespace {

/// Removes the first item of a list, and gives it.
std::string_view take_item(std::string_view& list, char separator) {
  const std::string_view item = list.substr(0, list.find(separator));
  list.remove_prefix(std::min(list.size(), item.size() + 1));
  return item;
}

std::string_view message_locale() {
  for (const char* name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    if (!environment(name).empty()) return environment(name);
  }
  return "";
}

}  // namespace

std::string language_fonts(std::string_view before, std::string_view after) {
  std::string fonts;
  for (const LanguageTraits& row : kLanguages) {
    if (!row.font.empty()) fonts.append(before).append(row.font).append(after);
  }
  return fonts;
}

std::optional<Language> language_of(std::string_view tag) {
  std::string name{tag.substr(0, tag.find_first_of(".@"))};
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    if (letter == '_') letter = '-';
  }
  name += '-';
  for (const LanguageTraits& row : kLanguages) {
    for (std::string_view locales = row.locales; !locales.empty();) {
      if (name.starts_with(std::string{take_item(locales, ' ')} + '-')) return row.language;
    }
  }
  return std::nullopt;
}

Language locale_language() {
  const std::string_view locale = message_locale();
  // As in gettext, the plain C locale overrules LANGUAGE's list of wishes.
  std::string_view wishes = locale == "C" || locale == "POSIX" ? "" : environment("LANGUAGE");
  while (!wishes.empty()) {
    if (const auto language = language_of(take_item(wishes, ':'))) return *language;
  }
  return language_of(locale).value_or(Language::English);
}

std::string_view narration(const Narration& texts, Language language) {
  for (const Language wanted : {language, Language::English}) {
    for (const auto& [tag, text] : texts) {
      if (language_of(tag) == wanted) return text;
    }
  }
  return texts.empty() ? std::string_view{} : texts.begin()->second;
}

}  // namespace zksim
