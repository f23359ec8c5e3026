#include "tests/conformance/real_zookeeper.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "sim/platform/mistake.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"

namespace zksim::conformance {
namespace {

[[noreturn]] void player_is_gone() {
  throw BadInput{
      "real ZooKeeper did not start, or has stopped. It needs a JDK, and Debian's libzookeeper-java or "
      "another "
      "release on ZOOKEEPER_CLASSPATH"};
}

Recording recording_from(const std::string& line) {
  const std::string rest = line.substr(line.find(' ') + 1);
  if (line.starts_with("unplayable ")) return {.kind = Recording::Kind::Unplayable, .reason = rest};
  if (!line.starts_with("played ")) return {.kind = Recording::Kind::Failed, .reason = rest};
  try {
    return {.scenario = read_scenario({.name = "<recording>", .text = rest})};
  } catch (const BadInput& error) {
    return {.kind = Recording::Kind::Failed, .reason = error.what()};
  }
}

}  // namespace

RealZooKeeper::Child::Child(const std::string& program, const std::string& argument) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) player_is_gone();
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  std::array<std::string, 2> words{program, argument};
  const std::array<char*, 3> arguments{words[0].data(), words[1].data(), nullptr};
  const int error = posix_spawn(&pid, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  socket = ends[0];
  if (error == 0) return;
  close(socket);
  player_is_gone();
}

RealZooKeeper::Child::~Child() {
  close(socket);
  waitpid(pid, nullptr, 0);
}

RealZooKeeper::RealZooKeeper(const std::string& player, std::int64_t jobs)
    : child_{player, std::to_string(jobs)}, version_{receive_line()} {}

Release RealZooKeeper::release() const {
  return version_.starts_with("3.7.") || version_.starts_with("3.8.") ? Release::V3_8_0 : Release::V3_9_5;
}

std::vector<Recording> RealZooKeeper::play(const std::vector<Scenario>& scenarios) {
  for (const Scenario& scenario : scenarios) send(scenario_json(scenario));
  std::vector<Recording> recordings;
  recordings.reserve(scenarios.size());
  for (const Scenario& scenario : scenarios) {
    recordings.emplace_back(recording_from(receive_line())).scenario.source = scenario.source;
  }
  return recordings;
}

void RealZooKeeper::send(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t sent = ::send(child_.socket, text.data(), text.size(), MSG_NOSIGNAL);
    if (sent <= 0) player_is_gone();
    text.remove_prefix(static_cast<std::size_t>(sent));
  }
}

std::string RealZooKeeper::receive_line() {
  std::array<char, 65'536> chunk{};
  std::size_t end = received_.find('\n');
  while (end == std::string::npos) {
    const ssize_t size = read(child_.socket, chunk.data(), chunk.size());
    if (size <= 0) player_is_gone();
    const std::size_t searched = received_.size();
    received_.append(chunk.data(), static_cast<std::size_t>(size));
    end = received_.find('\n', searched);
  }
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

}  // namespace zksim::conformance
