#include <deque>
#include <map>
#include <set>

#include "sim/base/fifo.h"
#include "sim/base/small_map.h"
#include "sim/base/small_set.h"
#include "sim/model/client/packet_queues.h"
#include "sim/model/path.h"
#include "sim/model/pool.h"
#include "sim/model/server/watch_manager.h"
#include "sim/model/setup.h"
#include "tests/catch.h"

namespace zksim {

TEST_CASE("a WatchManager holds just what a plain map would, seen from either table") {
  constexpr std::uint32_t kSide = 6;
  const std::uint64_t seed = GENERATE(1U, 2U, 3U);
  WatchManager manager;
  std::map<std::pair<PathId, ConnectionId>, int> expected;
  std::uint64_t draw = 0;
  for (int turn = 0; turn < 2'000; ++turn) {
    const PathId path{jitter(seed, ++draw, kSide)};
    const ConnectionId connection{jitter(seed, ++draw, kSide)};
    const bool removes = jitter(seed, ++draw, 2) == 0;
    const Modes modes{static_cast<std::uint8_t>(removes ? 0 : jitter(seed, ++draw, 8))};
    const auto known = expected.find({path, connection});
    REQUIRE(manager.modes(path, connection).bits == (known == expected.end() ? 0 : known->second));
    manager.set(path, connection, modes);
    expected[{path, connection}] = modes.bits;
    std::erase_if(expected, [](const auto& entry) { return entry.second == 0; });

    decltype(expected) by_path;
    decltype(expected) by_connection;
    for (std::uint32_t i = 0; i < kSide; ++i) {
      for (const ServerWatch& watch : manager.watch_table({i}))
        by_path[{watch.path, watch.connection}] += watch.modes.bits;
      for (const ServerWatch& watch : manager.watch2paths({i}))
        by_connection[{watch.path, watch.connection}] += watch.modes.bits;
    }
    REQUIRE((by_path == expected && by_connection == expected && manager.size() == expected.size()));
  }
}

TEST_CASE("a path comes back from the pool as it went in") {
  Pool pool;
  const std::string text = GENERATE("/", "/a", "/a/a", "/設定/a b", "/queue/");
  CHECK(pool[pool.path(text)] == text);
  CHECK(pool.path(text) == pool.path(text));
  CHECK(pool.length(pool.path(text)) == text.size());
}

TEST_CASE("a chroot is put before a path and cut off again") {
  Pool pool;
  const PathId chroot = pool.path("/app/x");
  CHECK(pool[pool.to_server(chroot, pool.path("/a/b"))] == "/app/x/a/b");
  CHECK(pool.to_server(chroot, kRootPath) == chroot);
  CHECK(pool[pool.to_client(chroot, pool.path("/app/x/a/b"))] == "/a/b");
  CHECK(pool.to_client(chroot, chroot) == kRootPath);
  CHECK_FALSE(pool.is_below(pool.path("/app/xy"), chroot));
}

TEST_CASE("a path is judged as ZooKeeper judges it") {
  using enum PathProblem;
  const auto [path, problem] = GENERATE(table<std::string, PathProblem>({{"/", None},
                                                                         {"/a/.b/..c", None},
                                                                         {"/設定", None},
                                                                         {"a", NotAbsolute},
                                                                         {"", NotAbsolute},
                                                                         {"/a/", TrailingSlash},
                                                                         {"/a//b", EmptySegment},
                                                                         {"/a/..", Relative},
                                                                         {"/./a", Relative},
                                                                         {"/a\tb", BannedCharacter},
                                                                         {"/😀", BannedCharacter}}));
  INFO(path);
  CHECK(path_problem(path) == problem);
}

TEST_CASE("a sequential path may end in a slash or a dot, since digits follow") {
  CHECK(path_problem("/queue/", true) == PathProblem::None);
  CHECK(path_problem("/queue/.", true) == PathProblem::None);
  CHECK(path_problem("/queue//", true) == PathProblem::EmptySegment);
}

TEST_CASE("a SmallMap and its copies hold just what a plain map would") {
  const std::uint32_t paths = GENERATE(1U, 2U, 9U);
  SmallMap<PathId, std::uint64_t> map;
  std::map<PathId, std::uint64_t> expected;
  for (std::uint64_t turn = 1; turn < 1'000; ++turn) {
    const PathId path{jitter(paths, turn, paths)};
    REQUIRE((map.find(path) != nullptr) == expected.contains(path));
    if (expected.contains(path) && jitter(0, turn, 2) == 0) {
      map[path] = 0;
      map.erase(path);
      expected.erase(path);
    } else {
      map[path] += turn;
      expected[path] += turn;
    }
    std::map<PathId, std::uint64_t> listed;
    for (const auto& [key, value] : SmallMap{map}) listed[key] += value;
    REQUIRE(listed == expected);
    REQUIRE(map.size() == expected.size());
  }
}

TEST_CASE("a Fifo gives its items back in order, however pushes and pops mix") {
  Fifo<std::uint32_t> queue;
  std::uint32_t pushed = 0;
  std::uint32_t popped = 0;
  for (std::uint64_t turn = 0; turn < 5'000; ++turn) {
    if (queue.empty() || jitter(7, turn, 100) < 52) {
      queue.push(pushed++);
    } else {
      REQUIRE(queue.pop() == popped++);
    }
    REQUIRE(queue.size() == pushed - popped);
  }
}

TEST_CASE("a SmallSet and its copies hold just what a plain set would, in order") {
  const std::uint32_t range = GENERATE(1U, 2U, 3U, 4U, 12U);
  SmallSet<std::uint32_t> set;
  std::set<std::uint32_t> expected;
  for (std::uint64_t turn = 0; turn < 2'000; ++turn) {
    const std::uint32_t item = jitter(range, turn, range);
    REQUIRE((set.find(item) != nullptr) == expected.contains(item));
    const std::uint32_t choice = jitter(0, turn, 10);
    if (choice == 0) {
      std::multiset<std::uint32_t> asked;
      set.erase_if([&](std::uint32_t other) { return *asked.insert(other) % 3 == item % 3; });
      REQUIRE(std::ranges::equal(asked, expected));
      std::erase_if(expected, [&](std::uint32_t other) { return other % 3 == item % 3; });
    } else if (choice < 5 && expected.erase(item) == 1) {
      set.erase(item);
    } else {
      REQUIRE(set.insert(item) == expected.insert(item).second);
    }
    std::vector<std::uint32_t> listed;
    SmallSet{set}.for_each([&](std::uint32_t other) { listed.push_back(other); });
    REQUIRE(std::ranges::equal(listed, expected));
    REQUIRE(set.empty() == expected.empty());
  }
}

TEST_CASE("PacketQueues hold just what two plain queues would") {
  PacketQueues queues;
  std::deque<std::int32_t> pending;
  std::deque<std::int32_t> outgoing;
  const auto pop = [](std::deque<std::int32_t>& queue) {
    const std::int32_t xid = queue.front();
    queue.pop_front();
    return xid;
  };
  for (std::int32_t xid = 1; xid < 5'000; ++xid) {
    const std::uint32_t choice = jitter(3, static_cast<std::uint64_t>(xid), 6);
    if (choice == 0 && !outgoing.empty()) {
      REQUIRE(queues.send().xid == pending.emplace_back(pop(outgoing)));
    } else if (choice == 1 && !pending.empty()) {
      REQUIRE(queues.take_pending().xid == pop(pending));
    } else if (choice < 4 && !queues.all().empty()) {
      REQUIRE(queues.pop().xid == pop(pending.empty() ? outgoing : pending));
    } else if (choice == 4) {
      queues.send_first({.xid = pending.emplace_back(xid)});
    } else {
      queues.queue({.xid = outgoing.emplace_back(xid)});
    }
    REQUIRE(std::ranges::equal(queues.pending(), pending, {}, &Packet::xid));
    REQUIRE(std::ranges::equal(queues.outgoing(), outgoing, {}, &Packet::xid));
    REQUIRE(queues.has_outgoing() == !outgoing.empty());
  }
}

}  // namespace zksim
