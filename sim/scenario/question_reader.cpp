#include <fmt/format.h>

#include <algorithm>

#include "sim/scenario/expect_reader.h"
#include "sim/scenario/lesson_reader.h"
#include "sim/scenario/limits.h"

namespace zksim {
namespace {

/// One is kept free for the true answer, so that each option has a key from 1 to 9.
constexpr std::size_t kMostOptions = 8;

std::vector<std::string_view> required_keys(Topic topic) {
  switch (topic) {  // clang-format off
    case Topic::Hears:
    case Topic::First: return {"client", "options"};
    case Topic::LastRead: return {"client", "path", "options"};
    case Topic::Data:
    case Topic::ServerWatches: return {"path", "options"};
    case Topic::Often: return {"say", "claim"};
    default: return {"options"};
  }  // clang-format on
}

std::vector<std::string_view> known_keys(Topic topic) {
  std::vector<std::string_view> keys = required_keys(topic);
  keys.insert(keys.end(), {"about", "then"});
  if (topic != Topic::Often) keys.emplace_back("say");
  if (topic == Topic::Hears) keys.emplace_back("watcher");
  if (topic == Topic::Who) keys.emplace_back("client");
  return keys;
}

class QuestionReader {
 public:
  QuestionReader(const Values& values, const Cast& cast, const Step& step)
      : values_{values}, cast_{cast}, step_{step} {}

  Question read(Json json) && {
    if (!values_.require(json, JsonKind::Object)) return {};
    const auto about = values_.required(json, "a question", "about");
    const auto topic = about ? values_.choice<Topic>(*about, "topic") : std::nullopt;
    if (!topic) return {};
    question_.about = *topic;
    check_step(*about);
    check_keys(json);
    read_keys(json);
    return std::move(question_);
  }

 private:
  void check_step(Json about) const {
    if (question_.about == Topic::Often && step_.op != Op::Race) {
      values_.refuse(about, "only a race has more than one order to ask about");
    } else if (question_.about == Topic::Result && (!is_call(step_.op) || cast_.is_group(step_.client))) {
      values_.refuse(about, "only a call by one client has a result to ask about");
    }
  }

  void check_keys(Json json) const {
    values_.allow_keys(json, known_keys(question_.about));
    const std::string owner = fmt::format("a question about \"{}\"", word(question_.about));
    for (const std::string_view key : required_keys(question_.about)) {
      std::ignore = values_.required(json, owner, key);
    }
  }

  void read_keys(Json json) {
    if (const auto say = json.find("say")) question_.say = values_.narration(*say);
    if (const auto then = json.find("then")) question_.then = values_.narration(*then);
    if (const auto client = json.find("client")) question_.client = cast_.client(*client).value_or("");
    if (const auto watcher = json.find("watcher")) question_.watcher = values_.name(*watcher).value_or("");
    if (const auto path = json.find("path")) question_.path = values_.path(*path).value_or("");
    if (const auto claim = json.find("claim")) {
      question_.claim = read_expectation(values_, cast_, *claim, step_).outcome;
    }
    if (const auto options = json.find("options")) read_options(*options);
  }

  void read_options(Json json) {
    const std::size_t count = values_.items(json).count();
    if (count < 2 || count > kMostOptions) {
      return values_.refuse(json, fmt::format("a question has 2 to {} options", kMostOptions));
    }
    std::vector<Names>& options = question_.options;
    for (const Json item : json.items()) {
      Names read = option(item);
      if (std::find(options.begin(), options.end(), read) != options.end()) {
        values_.refuse(item, "this option is listed twice");
      }
      options.push_back(std::move(read));
    }
  }

  [[nodiscard]] Names option(Json json) const {
    switch (question_.about) {  // clang-format off
      case Topic::Hears: return callbacks(json);
      case Topic::Who:
      case Topic::ServerWatches: return names(json);
      case Topic::Notifications:
      case Topic::CallbacksRun:
      case Topic::Requests:
      case Topic::Watches: return {std::to_string(values_.natural(json).value_or(0))};
      case Topic::Time: return {duration_text(values_.duration(json, 0, limits::kDuration).value_or(0))};
      default: return {values_.text(json)};
    }  // clang-format on
  }

  [[nodiscard]] Names callbacks(Json json) const {
    Names callbacks;
    for (const Json item : values_.items(json)) callbacks.push_back(read_callback(values_, item));
    return callbacks;
  }

  /// Of clients, or of one client's watchers.
  [[nodiscard]] Names names(Json json) const {
    Names names;
    for (const Json item : values_.items(json)) {
      names.emplace_back((question_.client.empty() ? cast_.client(item) : values_.name(item)).value_or(""));
    }
    std::sort(names.begin(), names.end());
    return names;
  }

  const Values& values_;
  const Cast& cast_;
  const Step& step_;
  Question question_;
};

}  // namespace

Question read_question(const Values& values, const Cast& cast, Json json, const Step& step) {
  return QuestionReader{values, cast, step}.read(json);
}

}  // namespace zksim
