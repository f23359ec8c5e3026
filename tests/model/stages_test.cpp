#include "tests/lab.h"

namespace zksim {
namespace {

using Kinds = std::vector<std::string_view>;

const char* const kOneShot = R"({"tree": {"/a": "1"}, "clients": {"alice": {}, "bob": {}}, "steps": [
  {"client": "alice", "op": "getData", "path": "/a", "watch": "w"},
  {"client": "bob", "op": "setData", "path": "/a", "data": "2"},
  {"client": "bob", "op": "setData", "path": "/a", "data": "3"}]})";

Kinds kinds_in(const Lab& lab, int step) {
  Kinds kinds;
  for (const Record& record : lab.history().records()) {
    if (record.step == step) kinds.push_back(word(record.event.kind));
  }
  return kinds;
}

State state_after(const Lab& lab, EventKind kind) {
  const auto records = lab.history().records();
  const auto found = std::find(records.begin(), records.end(), lab.all(kind).front());
  return lab.history().state_at(static_cast<std::size_t>(found - records.begin()));
}

std::size_t server_watches(const State& state) {
  return state.world.servers[ServerId{0}].watches(Manager::Data).size();
}
const Handle& alice(const State& state) { return state.world.handles[HandleId{0}]; }

}  // namespace

TEST_CASE("registering a watch shows each stage in turn") {
  CHECK(kinds_in(Lab{kOneShot}, 0) == Kinds{"StepStarted", "CallMade", "WatchWrapped", "PacketQueued",
                                            "RequestSent", "RequestReceived", "WatchAdded", "ReplySent",
                                            "ReplyReceived", "WatcherStored", "CallFinished", "CallReturned",
                                            "Settled"});
}

TEST_CASE("a write triggers, removes, notifies and calls back, in that order") {
  const Kinds kinds = kinds_in(Lab{kOneShot}, 1);
  auto at = kinds.begin();
  for (const std::string_view stage :
       {"TxnApplied", "NodeChanged", "WatchTriggered", "WatchersLookedUp", "WatchRemoved", "NotificationSent",
        "ReplySent", "NotificationReceived", "WatcherRemoved", "EventQueued", "CallbackStarted",
        "CallbackEnded"}) {
    INFO(stage);
    at = std::find(at, kinds.end(), stage);
    REQUIRE(at != kinds.end());
  }
}

TEST_CASE("finding no watcher is an event too") {
  const auto lookups = Lab{kOneShot}.all(EventKind::WatchersLookedUp);
  REQUIRE(lookups.size() == 2);
  CHECK(lookups[0].event.count() == 1);
  CHECK(lookups[1].event.count() == 0);
}

TEST_CASE("the state at an event has what that event did, and nothing later") {
  const Lab lab{kOneShot};
  CHECK(alice(state_after(lab, EventKind::PacketQueued)).packets.outgoing().size() == 1);
  CHECK(alice(state_after(lab, EventKind::RequestSent)).packets.outgoing().empty());
  CHECK(alice(state_after(lab, EventKind::RequestSent)).packets.pending().size() == 1);
  CHECK(server_watches(state_after(lab, EventKind::RequestReceived)) == 0);
  CHECK(server_watches(state_after(lab, EventKind::WatchersLookedUp)) == 1);
  CHECK(server_watches(state_after(lab, EventKind::WatchRemoved)) == 0);
  CHECK(alice(state_after(lab, EventKind::NotificationReceived)).watches.size() == 1);
  CHECK(alice(state_after(lab, EventKind::WatcherRemoved)).watches.size() == 0);
}

TEST_CASE("a callback whose path ZooKeeper refuses throws, and the next one still runs") {
  const Lab lab{R"({"clients": {"alice": {}},
    "watchers": {"a": {"on": {"NodeChildrenChanged": [{"op": "create", "path": "{path}/x"}, {"op": "create", "path": "/never"}]}}},
    "steps": [
    {"client": "alice", "op": "getChildren", "path": "/", "watch": "a"},
    {"client": "alice", "op": "getChildren", "path": "/", "watch": "b"},
    {"client": "alice", "op": "create", "path": "/n", "expect": {"tree": {"/n": ""},
      "callbacks": {"alice": [["a NodeChildrenChanged /", "b NodeChildrenChanged /"]]}}}]})"};
  REQUIRE(lab.holds().all(EventKind::CallbackThrew).size() == 1);
  CHECK(lab.all(EventKind::CallbackThrew)[0].event.reason == Reason::BadPath);
}

TEST_CASE("the reply to a sequential create names the node made, at both ends") {
  const Lab lab{R"({"tree": {"/app": ""}, "clients": {"alice": {"chroot": "/app"}}, "steps": [
    {"client": "alice", "op": "create", "path": "/n-", "mode": "PERSISTENT_SEQUENTIAL"}]})"};
  const Pool& pool = lab.history().program().pool();
  CHECK(pool[lab.all(EventKind::ReplySent).at(0).event.path] == "/app/n-0000000000");
  CHECK(pool[lab.all(EventKind::ReplyReceived).at(0).event.path] == "/n-0000000000");
}

TEST_CASE("many watches go back in several SetWatches, and all of them arrive") {
  const Lab lab{R"({"clients": {"alice": {}}, "steps": [
    {"op": "repeat", "times": 300, "steps": [{"client": "alice", "op": "exists", "watch": "w", "path": "/{i}-)" +
                std::string(1000, 'x') + R"("}]},
    {"client": "alice", "op": "disconnect", "expect": {"counters": {"watches": 0}}},
    {"client": "alice", "op": "reconnect", "expect": {"counters": {"watches": 300, "requests": 3}}}]})"};
  lab.holds();
}

}  // namespace zksim
