#include "tests/generate/calls.h"

namespace zksim {
namespace {

std::string on_server(const std::string& path, const ClientSpec& client) {
  return path == "/" && !client.chroot.empty() ? client.chroot : client.chroot + path;
}

}  // namespace

Calls::Calls(Dice& dice, const Scenario& scenario)
    : dice_{dice}, release_{scenario.release}, nodes_{"", "/"} {
  for (const auto& [path, data] : scenario.tree) nodes_.insert(path);
}

Step Calls::next(const ClientSpec& client) {
  // clang-format off
  const Op op = dice_.weighted<Op>({
      {16, Op::Create}, {14, Op::SetData}, {10, Op::Delete}, {5, Op::Multi}, {14, Op::GetData}, {12, Op::Exists},
      {12, Op::GetChildren}, {2, Op::Sync}, {8, Op::AddWatch}, {4, Op::RemoveWatches}, {3, Op::RemoveAllWatches}});
  // clang-format on
  Step call = op == Op::Multi  ? multi(client)
              : is_write(op)   ? write(op, client)
              : is_removal(op) ? removal(op, client)
                               : watching(op, client);
  call.client = client.name;
  call.async = dice_.percent(25);
  return call;
}

Step Calls::write(Op op, const ClientSpec& client) {
  Step call{.op = op, .path = path_for(op, client)};
  if (op == Op::Create || op == Op::SetData) call.data = "v" + std::to_string(++values_);
  if (op == Op::Create) {
    call.create_mode = dice_.weighted<CreateMode>({{10, CreateMode::Persistent},
                                                   {6, CreateMode::Ephemeral},
                                                   {1, CreateMode::PersistentSequential},
                                                   {2, CreateMode::EphemeralSequential}});
    if (!is_sequential(call.create_mode)) nodes_.insert(on_server(call.path, client));
  } else if (dice_.percent(op == Op::Check ? 70 : 15)) {
    call.version = dice_.one_of({0, 0, 1, 2});
  }
  if (op == Op::Delete && call.path != "/") nodes_.erase(on_server(call.path, client));
  return call;
}

Step Calls::multi(const ClientSpec& client) {
  Step call{.op = Op::Multi};
  for (auto parts = 1 + dice_.below(3); parts > 0; --parts) {
    call.steps.push_back(
        write(dice_.one_of({Op::Create, Op::SetData, Op::SetData, Op::Delete, Op::Check}), client));
  }
  return call;
}

Step Calls::watching(Op op, const ClientSpec& client) {
  Step call{.op = op, .path = path_for(op, client)};
  if (op == Op::AddWatch) {
    call.watch_mode = dice_.one_of({WatcherMode::Persistent, WatcherMode::PersistentRecursive});
  }
  if (op == Op::AddWatch || (is_read(op) && dice_.percent(85))) {
    call.watch = dice_.among(kGeneratedWatchers);
    watches_[client.name].push_back(call);
  }
  return call;
}

Step Calls::removal(Op op, const ClientSpec& client) {
  const std::vector<Step>& watches = watches_[client.name];
  Step call{.op = op, .path = path_for(op, client), .watch = "w1"};
  if (!watches.empty() && dice_.percent(85)) {
    const Step& registration = dice_.among(watches);
    call.path = registration.path;
    call.watch = registration.watch;
  }
  if (op == Op::RemoveAllWatches) call.watch.clear();
  const auto types = behaviour_of(release_).has_persistent_types ? kWords<WatcherType>.size() : 3;
  call.type = dice_.percent(30) ? WatcherType::Any : static_cast<WatcherType>(dice_.below(types));
  call.local = dice_.percent(30);
  return call;
}

std::string Calls::path_for(Op op, const ClientSpec& client) {
  std::string path;
  for (int tries = 0; tries < 4; ++tries) {
    path = dice_.among(kGeneratedPaths);
    if (suits(op, on_server(path, client))) break;
  }
  return path;
}

bool Calls::suits(Op op, const std::string& server_path) const {
  if (op == Op::Exists || op == Op::AddWatch) return true;
  if (op != Op::Create) return nodes_.contains(server_path) && (server_path != "/" || op == Op::GetChildren);
  return !nodes_.contains(server_path) && nodes_.contains(server_path.substr(0, server_path.rfind('/')));
}

}  // namespace zksim
