#pragma once

#include <fmt/format.h>

#include <string>

#include "sim/check/explore.h"
#include "tests/check/small_script.h"

namespace zksim {

enum class Logic : std::uint8_t { Steps, Script };

/// A scenario whose last step is a race that even an unreduced search can usually finish. `timing` changes
/// only its offsets, latencies, seed and anyOrder, and so none of the orders that are possible.
class SmallRace {
 public:
  SmallRace(std::uint64_t seed, std::uint64_t timing, Logic logic) : dice_{seed}, clock_{timing} {
    const bool scripted = logic == Logic::Script;
    const std::uint32_t servers = dice_.percent(15) ? 3 : 1;
    grouped_ = dice_.percent(scripted ? 20 : 45);
    options.faults = dice_.percent(scripted ? 60 : 25) ? 1 : 0;
    options.fault_kinds = Flags<FaultKind>::of(static_cast<FaultKind>(dice_.below(kWords<FaultKind>.size())));
    if (dice_.percent(15)) options.fault_kinds = ExploreOptions{}.fault_kinds;
    options.callbacks = dice_.percent(50);
    json = fmt::format(R"({{"servers": {}, "zookeeper": "{}", "seed": {}, "tree": {{"/a": "v0"}},)", servers,
                       dice_.one_of<Text>({"3.9.5", "3.9.5", "3.8.0"}), timing);
    if (timing % 2 == 1) json += R"("anyOrder": "descending", )";
    json += R"("clients": {"a": )" + client(servers, "");
    json += R"(, "b": )" + client(servers, grouped_ ? R"("count": 2, )" : "") + "},\n";
    if (dice_.percent(scripted ? 10 : 55)) json += watchers();
    if (scripted) json += script();
    json += R"("steps": [)";
    for (std::uint32_t left = dice_.below(scripted ? 2 : 4); left > 0; --left)
      json += by_someone(dice_.percent(70) ? read() : write()) + "},\n";
    json += R"({"op": "race", "steps": [)";
    for (std::uint32_t left = 2 + dice_.below(grouped_ || servers > 1 || scripted ? 2 : 3); left > 0;
         --left) {
      json += scripted && (left == 2 || dice_.percent(45)) ? runner() : racer(servers);
      at_ += clock_.percent(50) ? 0 : clock_.below(clock_.one_of<std::size_t>({4, 12, 3'000, 60'000}));
      json += fmt::format(R"(, "at": {}}}{})", at_, left > 1 ? ",\n" : "]");
    }
    if (dice_.percent(scripted ? 10 : 40)) json += fmt::format(R"(, "expect": {})", expectation());
    json += "}]}";
  }

  std::string json;
  ExploreOptions options{.max_witnesses = 4};

 private:
  using Text = const char*;

  std::string client(std::uint32_t servers, std::string_view count) {
    return fmt::format(R"({{{}"server": "s{}", "latency": {}}})", count, 1 + dice_.below(servers),
                       1 + clock_.below(6));
  }

  std::string with_path(std::string_view op) {
    const Text path = dice_.one_of<Text>({"/a", "/a", "/a", "/a/b"});
    return fmt::format(R"("op": {}, "path": "{}"{})", op, path,
                       dice_.percent(25) ? R"(, "async": true)" : "");
  }

  std::string read() {
    return with_path(
        dice_.one_of<Text>({R"("getData", "watch": "w")", R"("getData", "watch": "w")", R"("getData")",
                            R"("exists", "watch": "w")", R"("getChildren", "watch": "x")",
                            R"("addWatch", "watch": "x", "mode": "PERSISTENT")", R"("sync")",
                            R"("removeAllWatches", "type": "Any", "local": true)"}));
  }

  std::string write() {
    return with_path(dice_.one_of<Text>(
        {R"("setData", "data": "v1")", R"("setData", "data": "{client}!")",
         R"("setData", "data": "{client}", "version": 0)", R"("setData", "data": "v2", "lose": "reply")",
         R"("create", "data": "{client}")", R"("create", "mode": "EPHEMERAL")",
         R"("create", "mode": "EPHEMERAL_SEQUENTIAL")", R"("delete")"}));
  }

  std::string by_someone(const std::string& op) {
    const Text who = grouped_ && dice_.percent(5) ? "b-1" : dice_.one_of<Text>({"a", "b"});
    return fmt::format(R"({{"client": "{}", {})", who, op);
  }

  std::string watchers() {
    const Text trigger = dice_.one_of<Text>(
        {"NodeDataChanged", "NodeDataChanged", "NodeCreated", "NodeDeleted", "Disconnected"});
    const Text call = dice_.one_of<Text>({R"("getData", "path": "/a", "watch": "w")",
                                          R"("getData", "path": "/a", "watch": "w", "async": true)",
                                          R"("getData", "path": "/a")",
                                          R"("create", "path": "/c", "data": "{client}")", R"("close")"});
    return fmt::format(
        R"("watchers": {{"w": {{"takes": {}, "on": {{"{}": [{{"op": {}}}]}}}}, "default": {{"on": {{"Expired": [{}]}}}}}},)",
        7 * clock_.below(2), trigger, call, dice_.percent(30) ? R"({"op": "connect"})" : "");
  }

  std::string script() {
    std::string keys = R"("script": )" + SmallScript{dice_}.json() + ",\n";
    if (dice_.percent(40)) return keys;
    const Text quantifier = dice_.one_of<Text>({"always", "always", "sometimes", "finally"});
    const Text check = dice_.one_of<Text>({"count('in') < 2", "count('in') == 0 or data('/a') == 'v0'",
                                           "all('v', data('/a'))", "count('v') ~= 1 or data('/a/b') == nil",
                                           "count('v', CONNECTIONLOSS) == count('in')"});
    return keys + fmt::format(R"("properties": [{{"{}": "p", "check": "{}"}}],)", quantifier, check);
  }

  std::string runner() {
    return by_someone(
        fmt::format(R"("op": "run", "function": "{}")", dice_.one_of<Text>({"first", "second"})));
  }

  /// Without its closing brace.
  std::string racer(std::uint32_t servers) {
    const std::uint32_t kind = dice_.below(100);
    if (kind < 45) return by_someone(write());
    if (kind < 75) return by_someone(read());
    if (kind < 80) return R"({"op": "repeat", "times": 2, "steps": [)" + by_someone(write()) + "}]";
    if (kind < 83) return fmt::format(R"({{"op": "stopServer", "server": "s{}")", 1 + dice_.below(servers));
    const Text op = dice_.one_of<Text>({"disconnect", "disconnect", "reconnect", "partition", "expire",
                                        "close", "connect", "pause", "resume", "kill"});
    return by_someone(fmt::format(R"("op": "{}")", op));
  }

  Text expectation() {
    return dice_.one_of<Text>({R"({"tree": {"/a": "v0"}})", R"({"tree": {"/a": "v1"}})",
                               R"({"tree": {"/a": "b-1!"}})", R"({"callbacks": {}})",
                               R"({"serverWatches": {}})", R"({"lastRead": {}})",
                               R"({"counters": {"notifications": 1}})"});
  }

  Dice dice_;
  Dice clock_;
  bool grouped_ = false;
  std::uint32_t at_ = 0;
};

}  // namespace zksim
