#include <unistd.h>

#include <filesystem>

#include "sim/check/judge.h"
#include "sim/platform/file.h"
#include "sim/sandbox/rewrite.h"
#include "sim/sandbox/sandbox.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/revised_text.h"
#include "sim/scenario/writer.h"
#include "tests/catch.h"
#include "tests/generate/generate.h"
#include "tests/generate/seeds.h"

namespace zksim {
namespace {

constexpr std::string_view kLesson = R"({"tree": {"/a": "v1"}, "clients": {"alice": {}, "bob": {}}, "steps": [
  {"client": "alice", "op": "getData", "path": "/a", "watch": "w", "say": "she reads"},
  {"client": "bob", "op": "getData", "path": "/a", "say": "he reads", "expect": {"data": "wrong"}},
  // the write
  {"client": "bob", "op": "setData", "path": "/a", "data": "v2", "say": "she hears",
   "ask": {"about": "who", "options": [[], ["alice"]]},
   "expect": {"version": 1, "callbacks": {"alice": ["w NodeDataChanged /a"]}}},
  {"client": "alice", "op": "sync", "path": "/" /* last */}],
  "properties": [{"finally": "it is v2", "check": "data('/a') == 'v2'"}],
  "lesson": {"rule": "a rule"}})";

/// The lesson in a file, and a sandbox that shows its first `steps` steps.
struct OpenLesson {
  explicit OpenLesson(std::size_t steps = 4) : sandbox{first(steps)} {
    replace_file(path, kLesson);
    const auto original = std::make_shared<OriginalText>(open_file(path), sandbox.scenario());
    original->hide_last_steps(4 - steps);
    sandbox.set_original(original);
  }
  OpenLesson(const OpenLesson&) = delete;
  OpenLesson& operator=(const OpenLesson&) = delete;
  ~OpenLesson() { std::filesystem::remove(path); }

  static Scenario first(std::size_t steps) {
    Scenario scenario = parse_scenario(kLesson);
    if (steps < scenario.steps.size()) scenario.properties.clear();
    scenario.steps.resize(steps);
    return scenario;
  }

  [[nodiscard]] Names losses() const {
    Names lines;
    for (const Loss& loss : sandbox.losses(path)) lines.push_back(describe(loss, Language::English));
    return lines;
  }

  [[nodiscard]] Scenario saved() {
    sandbox.save(path);
    return load_scenario(path);
  }

  std::string path = "saving_test_" + std::to_string(getpid()) + ".json";
  Sandbox sandbox;
};

TEST_CASE("an action in the past that changes no later step loses nothing") {
  OpenLesson lesson;
  lesson.sandbox.act(0, {.op = Op::Sync, .client = "bob", .path = "/"});
  CHECK(lesson.losses().empty());
  const Scenario saved = lesson.saved();
  REQUIRE(saved.steps.size() == 5);
  CHECK(saved.steps[3].say == Narration{{"", "she hears"}});
  CHECK(saved.steps[3].ask);
  CHECK(saved.lesson);
  CHECK(verify(Program{saved}).failures.size() == 1);
}

TEST_CASE("what another past makes untrue is listed once, and all else stays") {
  OpenLesson lesson;
  lesson.sandbox.act(0, {.op = Op::Kill, .client = "alice"});
  CHECK(lesson.sandbox.losses("another.json").empty());
  CHECK(lesson.losses() == Names{"line 2: the step, which can no longer be played",
                                 R"(line 5: the "say" of a step that now turns out otherwise)",
                                 "line 5: the question of a step that now turns out otherwise",
                                 R"(line 7: the expected "callbacks", which no longer holds)",
                                 "line 8: the step, which can no longer be played"});
  const Scenario saved = lesson.saved();
  REQUIRE(saved.steps.size() == 3);
  CHECK(saved.steps[1].say == Narration{{"", "he reads"}});
  CHECK(saved.steps[1].expect->outcome == Outcome{.data = "wrong"});
  CHECK(saved.steps[2].expect->outcome == Outcome{.version = 1});
  CHECK_FALSE(saved.steps[2].ask);
  CHECK(read_file(lesson.path).find("/* last */") != std::string::npos);
  CHECK(lesson.losses().empty());
}

TEST_CASE("the steps that a lesson has yet to show are saved too") {
  OpenLesson lesson{2};
  lesson.sandbox.append({.op = Op::Create, .client = "bob", .path = "/b"});
  CHECK(lesson.losses().empty());
  const Scenario saved = lesson.saved();
  REQUIRE(saved.steps.size() == 5);
  CHECK(saved.steps[2].op == Op::Create);
  CHECK(saved.steps[3].ask);
  CHECK(saved.properties.size() == 1);
}

TEST_CASE("a text that could not be read back is not written") {
  const OpenLesson lesson;
  CHECK_THROWS_AS(write_scenario({lesson.path, "{}"}), BadInput);
  CHECK_THROWS_AS(write_scenario({lesson.path, std::string{kLesson}.append(kMaxFileBytes, ' ')}), BadInput);
  CHECK(read_file(lesson.path) == kLesson);
}

/// The same JSON with numbered comments and line breaks strewn between its tokens.
std::string with_comments(std::string_view json, std::uint64_t seed, std::uint32_t& comments) {
  std::string text;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (!in_string && std::string_view{"{}[],:\""}.find(json[at]) != std::string_view::npos) {
      const std::uint32_t roll = jitter(seed, at, 12);
      if (roll == 0) text += " // <" + std::to_string(comments++) + "> \"/*,\n  ";
      if (roll == 1) text += "/* <" + std::to_string(comments++) + ">\n // ] */";
      if (roll == 2) text += "\n";
    }
    in_string ^= json[at] == '"';
    if (json[at] == '\\') text += json[at++];
    if (json[at] != '\n' || seed % 2 == 0) text += json[at];
  }
  return text;
}

TEST_CASE("a revised text means the changed scenario and keeps every comment, whatever its layout") {
  for (std::uint64_t seed = 1; seed <= seeds(60); ++seed) {
    std::uint32_t comments = 0;
    const std::string text =
        with_comments(scenario_json(with_expectations(generate(seed, {.steps = 6}))), seed, comments);
    const Scenario before = parse_scenario(text);
    Scenario after = seed % 3 == 0 ? without_expectations(before) : before;
    after.seed = seed % 2;
    after.clients.push_back({.name = "zoe"});
    for (std::uint64_t edit = 0; edit < 4; ++edit) {
      const auto place =
          after.steps.begin() + jitter(seed, edit, static_cast<std::uint32_t>(after.steps.size() + 1));
      if (place != after.steps.end() && jitter(seed, 10 + edit, 2) == 0) {
        after.steps.erase(place);
      } else {
        after.steps.insert(place, {.op = Op::Wait, .duration = 1});
      }
    }
    const std::string revised = revised_text(text, before, after, ScriptForm::AsWritten);
    CAPTURE(seed, text, revised);
    REQUIRE(revised_text(text, before, before, ScriptForm::AsWritten) == text);
    REQUIRE(scenario_json(parse_scenario(revised)) == scenario_json(after));
    for (std::uint32_t i = 0; i < comments; ++i)
      REQUIRE(revised.find("<" + std::to_string(i) + ">") != std::string::npos);
  }
}

}  // namespace
}  // namespace zksim
