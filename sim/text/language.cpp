#include <algorithm>

#include "sim/platform/environment.h"
#include "sim/text/catalogue.h"

namespace zksim {
namespace {

std::string_view message_locale() {
  for (const char* name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    if (!environment(name).empty()) return environment(name);
  }
  return "";
}

}  // namespace

std::optional<Language> language_of(std::string_view tag) {
  std::string name{tag.substr(0, tag.find_first_of(".@"))};
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    if (letter == '_') letter = '-';
  }
  name += '-';
  if (name.starts_with("en-")) return Language::English;
  for (const std::string_view prefix : {"zh-hant-", "zh-tw-", "zh-hk-", "zh-mo-"}) {
    if (name.starts_with(prefix)) return Language::TraditionalChinese;
  }
  return std::nullopt;
}

Language locale_language() {
  const std::string_view locale = message_locale();
  // As in gettext, the plain C locale overrules LANGUAGE's list of wishes.
  std::string_view wishes = locale == "C" || locale == "POSIX" ? "" : environment("LANGUAGE");
  while (!wishes.empty()) {
    const std::string_view wish = wishes.substr(0, wishes.find(':'));
    if (const auto language = language_of(wish)) return *language;
    wishes.remove_prefix(std::min(wishes.size(), wish.size() + 1));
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
