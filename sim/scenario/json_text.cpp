#include "sim/scenario/json_text.h"

#include "sim/platform/text.h"
#include "sim/scenario/keys.h"

namespace zksim {

std::string json_string(std::string_view text) {
  // `printable` leaves only these two to escape.
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return printable(quoted += '"');
}

std::string json_text(const Names& names) {
  JsonLine line = JsonLine::list();
  for (const std::string& name : names) line.add(json_string(name));
  return std::move(line).text();
}

std::string json_text(const Callbacks& callbacks) {
  JsonLine line = JsonLine::list();
  for (const Names& together : callbacks) {
    line.add(together.size() == 1 ? json_string(together.front()) : json_text(together));
  }
  return std::move(line).text();
}

std::string json_text(const StatOutcome& stat) {
  JsonLine line = JsonLine::object();
  for (const std::string_view key : kStatKeys) {
    if (const auto found = stat.numbers.find(key); found != stat.numbers.end())
      line.add(key, json_text(found->second));
  }
  if (stat.ephemeral_owner) line.add("ephemeralOwner", json_string(*stat.ephemeral_owner));
  return std::move(line).text();
}

std::vector<JsonMember> outcome_members(const Outcome& outcome) {
  std::vector<JsonMember> members;
  const auto add = [&](OutcomeKey key, const auto& field) {
    if (field) members.push_back({std::string{word(key)}, json_text(*field)});
  };
  for_each_field(add, outcome);
  return members;
}

std::string outcome_json(const Outcome& outcome) {
  JsonLine line = JsonLine::object();
  for (const auto& [key, json] : outcome_members(outcome)) line.add(key, json);
  return std::move(line).text();
}

}  // namespace zksim
