#include "sim/text/catalogue.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "sim/platform/embedded.h"
#include "sim/platform/text.h"

namespace zksim {
namespace {

constexpr std::string_view kFolder = "sim/text/messages/";

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \r");
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \r") - first + 1);
}

template <class Visit>
void for_each_message(std::string_view file, Visit visit) {
  for (const std::string_view line : split_lines(file)) {
    if (trimmed(line).empty() || line.starts_with('#')) continue;
    const std::size_t equals = std::min(line.find('='), line.size() - 1);
    visit(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
  }
}

/// The file TOPIC.LANGUAGE.txt.
class Topic {
 public:
  explicit Topic(const EmbeddedFile& file) : bytes_{file.bytes} {
    const std::string_view base = file.name.substr(kFolder.size());
    name_ = base.substr(0, base.find('.'));
    language_ = from_word<Language>(base.substr(name_.size() + 1, base.rfind('.') - name_.size() - 1));
  }

  [[nodiscard]] bool speaks(Language language) const { return language_ == language; }
  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  std::optional<std::string_view> find(std::string_view key) {
    std::call_once(*indexed_, [this] {
      for_each_message(bytes_, [this](auto name, auto pattern) { patterns_.emplace(name, pattern); });
    });
    const auto found = patterns_.find(key);
    return found == patterns_.end() ? std::nullopt : std::optional{found->second};
  }

 private:
  std::string_view bytes_;
  std::string_view name_;
  std::optional<Language> language_;
  std::unique_ptr<std::once_flag> indexed_ = std::make_unique<std::once_flag>();
  std::unordered_map<std::string_view, std::string_view> patterns_;
};

std::vector<Topic>& topics() {
  static const auto files = embedded_files(kFolder);
  static std::vector<Topic> all(files.begin(), files.end());
  return all;
}

}  // namespace

std::optional<std::string_view> find_pattern(Language language, std::string_view key) {
  const std::size_t dot = key.find('.');
  for (Topic& topic : topics()) {
    if (topic.speaks(language) && topic.name() == key.substr(0, dot)) return topic.find(key.substr(dot + 1));
  }
  return std::nullopt;
}

std::vector<CatalogueEntry> all_messages(Language language) {
  std::vector<CatalogueEntry> entries;
  for (const Topic& topic : topics()) {
    if (!topic.speaks(language)) continue;
    for_each_message(topic.bytes(), [&](std::string_view key, std::string_view pattern) {
      entries.push_back({std::string{topic.name()}.append(".").append(key), pattern});
    });
  }
  return entries;
}

}  // namespace zksim
