#include "sim/scenario/link.h"

#include <random>

#include "sim/sandbox/saving.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"
#include "tests/catch.h"

namespace zksim {
namespace {

using Catch::Contains;

std::string noise(std::size_t bytes, std::mt19937& random) {
  std::string text;
  while (text.size() < bytes) text += static_cast<char>(random());
  return text;
}

TEST_CASE("a link gives back each bundled scenario, with its script, its lesson and its questions") {
  for (const std::string& name : bundled_scenarios()) {
    const Source source = open_bundled(name);
    const Scenario scenario = read_scenario(source);
    const Source linked = open_source(
        make_link("https://example.org/", OriginalText{source, scenario}.standalone_text(scenario)));
    CHECK(scenario_json(read_scenario(linked)) == scenario_json(scenario));
    if (!scenario.script || scenario.script->file.empty()) CHECK(linked.text == source.text);
  }
}

TEST_CASE("a link of any length opens, and one that is changed or cut short is refused") {
  std::mt19937 random{15};
  for (std::size_t bytes = 0; bytes < 12; ++bytes) {
    const std::string text = noise(500 + bytes, random);
    std::string link = make_link("", text);
    CHECK(open_link(link).text == text);
    CHECK_THROWS_WITH(open_link(link.substr(0, link.size() - 1 - random() % 500)), Contains("damaged"));
    char& changed = link[20 + random() % (link.size() - 30)];
    changed = changed == 'A' ? 'B' : 'A';
    CHECK_THROWS_WITH(open_link(link), Contains("damaged"));
  }
  CHECK_THROWS_WITH(open_link("#share1="), Contains("damaged"));
}

TEST_CASE("a link names its site and its event, and survives a chat's punctuation") {
  const std::string text = open_bundled("one-shot").text;
  const std::string link = make_link("https://example.org/z/#lessons/observer", text, 12);
  CHECK(link.starts_with("https://example.org/z/#share1="));
  CHECK(linked_event("(" + link + ").") == 12);
  CHECK(open_link("(" + link + ").").text == text);
  CHECK_FALSE(linked_event(make_link("", text)));
  CHECK_FALSE(linked_event("a&event=3.json"));
}

TEST_CASE("a link that is too large is neither made nor opened") {
  std::mt19937 random{15};
  CHECK_THROWS_WITH(make_link("", noise(kMaxLinkCharacters, random)), Contains("too large for a link"));
  CHECK_THROWS_WITH(open_link("#share1=" + std::string(kMaxLinkCharacters + 1, 'A')),
                    Contains("too large for a link"));
}

TEST_CASE("a link cannot read a script from the disk") {
  const Source source{"link", R"({"clients": {"a": {}}, "script": "private.lua", "steps": []})",
                      Origin::Link};
  CHECK_THROWS_WITH(read_scenario(source), Contains("a link must hold its own script"));
}

}  // namespace
}  // namespace zksim
