#include "sim/course/gradebook.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/platform/embedded.h"
#include "sim/platform/file.h"
#include "sim/scenario/values.h"
#include "sim/scenario/writer.h"

namespace zksim {
namespace {

constexpr std::int64_t kVersion = 1;

/// A file's key is its absolute path, so that it is the same wherever zksim is started.
std::string key_of(const std::string& name) { return embedded_file(name) ? name : absolute_path(name); }

Score read_score(const ValueReader& values, Json json) {
  const auto count = [&](std::string_view key) {
    const auto value = json.find(key);
    return static_cast<std::size_t>(value ? values.natural(*value).value_or(0) : 0);
  };
  values.allow_keys(json, words("right", "moves"));
  return {.right = count("right"), .moves = count("moves")};
}

void check_version(const ValueReader& values, Json root) {
  const auto version = values.required(root, "a record of progress", "version");
  if (version && values.version(*version).value_or(kVersion) != kVersion) {
    values.give_up(*version, fmt::format("this zksim reads version {}, not {}", kVersion, version->raw()));
  }
}

std::string progress_json(const ByName<Score>& scores, bool toured) {
  std::string done;
  for (const auto& [key, score] : scores) {
    done += fmt::format("{}\n    {}: {{ \"right\": {}, \"moves\": {} }}", done.empty() ? "" : ",",
                        json_string(key), score.right, score.moves);
  }
  return fmt::format("{{\n  \"version\": {},\n  \"toured\": {},\n  \"done\": {{{}\n  }}\n}}\n", kVersion,
                     toured, done);
}

}  // namespace

Gradebook::Gradebook(std::string file) : file_{std::move(file)} {
  try {
    merge_file();
  } catch (const BadInput& bad) {
    error_ = describe(bad.mistakes().front());
  }
}

Gradebook Gradebook::of_user() { return Gradebook{user_file("progress.json")}; }

std::optional<Score> Gradebook::score(const std::string& name) const {
  const auto found = scores_.find(key_of(name));
  return found == scores_.end() ? std::nullopt : std::optional{found->second};
}

std::size_t Gradebook::done_in(const Chapter& chapter) const {
  return static_cast<std::size_t>(
      std::ranges::count_if(chapter.units, [&](const Unit& unit) { return score(unit.name()).has_value(); }));
}

const Unit& Gradebook::next_in(const Course& course) const {
  const std::vector<const Unit*> units = course.units();
  const auto open = std::ranges::find_if(units, [&](const Unit* unit) { return !score(unit->name()); });
  const Unit* next = open == units.end() ? units.front() : *open;
  return *next;
}

void Gradebook::finish(const std::string& name, Score score) {
  add(key_of(name), score);
  save();
}

void Gradebook::finish_tour() {
  toured_ = true;
  save();
}

void Gradebook::add(const std::string& key, Score score) {
  Score& best = scores_.try_emplace(key, score).first->second;
  best = {.right = std::max(best.right, score.right), .moves = std::min(best.moves, score.moves)};
}

void Gradebook::merge_file() {
  if (!path_exists(file_)) return;
  const std::string text = read_file(file_);
  Mistakes mistakes{file_, text};
  const Document document{text, mistakes};
  const ValueReader values{mistakes};
  check_version(values, document.root());
  values.allow_keys(document.root(), words("version", "toured", "done"));
  if (const auto toured = document.root().find("toured")) toured_ |= values.boolean(*toured).value_or(false);
  if (const auto done = document.root().find("done")) {
    for (const auto [key, score] : values.members(*done))
      add(std::string{key.string()}, read_score(values, score));
  }
  mistakes.throw_if_any();
}

void Gradebook::save() {
  if (file_.empty()) return;
  try {
    merge_file();  // another window or terminal may have added to it
    write_user_file(file_, progress_json(scores_, toured_));
    error_.clear();
  } catch (const BadInput& bad) {
    error_ = describe(bad.mistakes().front());
  }
}

}  // namespace zksim
