#include "sim/sandbox/console/verbs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace zksim {
namespace {

using Handler = Verb::Handler;
using Operand = Verb::Operand;

constexpr Verb on_path(std::string_view name, std::string_view synopsis, Op op, std::string_view flags,
                       std::size_t least, std::size_t most, Handler handler = Handler::Call) {
  return {name, synopsis, handler, op, Operand::Path, flags, least, most};
}

constexpr Verb fault(Op op) {
  return names_client(op) ? Verb{word(op), "[client]", Handler::Fault, op, Operand::Client, "", 0, 1}
                          : Verb{word(op), "[server]", Handler::Fault, op, Operand::Server, "", 0, 1};
}

constexpr Verb plain(std::string_view name, std::string_view synopsis, Handler handler, std::size_t least,
                     std::size_t most, Operand operand = Operand::Other) {
  return {name, synopsis, handler, Op{}, operand, "", least, most};
}

// zkCli ignores words beyond those it needs. Up to 3.4 a last word set a watch or named a version, and
// tutorials still have those forms, `ls2` and `rmr`.
constexpr std::size_t kAny = SIZE_MAX;
constexpr std::array kVerbs{
    on_path("create", "[-s] [-e] path [data]", Op::Create, "sect:", 1, 3),
    on_path("set", "[-s] [-v version] path data", Op::SetData, "sv:", 2, kAny),
    on_path("delete", "[-v version] path", Op::Delete, "v:", 1, kAny),
    on_path("deleteall", "path [-b batch size]", Op::Multi, "b:", 1, kAny, Handler::DeleteAll),
    on_path("rmr", "path", Op::Multi, "", 1, kAny, Handler::DeleteAll),
    on_path("get", "[-s] [-w] path", Op::GetData, "sw", 1, kAny),
    on_path("stat", "[-w] path", Op::Exists, "w", 1, kAny),
    on_path("ls", "[-s] [-w] [-R] path", Op::GetChildren, "swR", 1, kAny),
    on_path("ls2", "path [watch]", Op::GetChildren, "", 1, kAny),
    on_path("addWatch", "[-m PERSISTENT|PERSISTENT_RECURSIVE] path", Op::AddWatch, "m:", 1, 1),
    on_path("removewatches", "path [-c|-d|-p|-r|-a] [-l]", Op::RemoveAllWatches, "cdpral", 1, kAny),
    on_path("sync", "path", Op::Sync, "", 1, kAny),
    plain("close", "", Handler::Close, 0, 0),
    plain("connect", "[host:port]", Handler::Connect, 0, 1),
    plain("printwatches", "on|off", Handler::PrintWatches, 0, 1),
    plain("history", "", Handler::History, 0, 0),
    plain("redo", "[cmdno]", Handler::Redo, 0, 1),
    plain("quit", "", Handler::Quit, 0, 0),
    plain("help", "", Handler::Help, 0, kAny),
    plain("client", "name", Handler::Client, 1, 1, Operand::Client),
    plain("clients", "", Handler::Clients, 0, 0),
    plain("why", "[client] [path]", Handler::Why, 0, 2, Operand::Client),
    plain("wchs", "[server]", Handler::WatchReport, 0, 1, Operand::Server),
    plain("wchc", "[server]", Handler::WatchReport, 0, 1, Operand::Server),
    plain("wchp", "[server]", Handler::WatchReport, 0, 1, Operand::Server),
    fault(Op::Disconnect),
    fault(Op::Partition),
    fault(Op::Reconnect),
    fault(Op::Hold),
    fault(Op::Release),
    fault(Op::Expire),
    fault(Op::Pause),
    fault(Op::Resume),
    fault(Op::Kill),
    fault(Op::StopServer),
    fault(Op::StartServer),
    Verb{"lag", "server duration", Handler::Fault, Op::Lag, Operand::Server, "", 2, 2},
    plain("wait", "duration", Handler::Wait, 1, 1),
    plain("undo", "", Handler::Undo, 0, 0),
    Verb{"save", "[-f] [-y] file", Handler::Save, Op{}, Operand::Other, "fy", 1, 1},
};

}  // namespace

bool Verb::is_in_zk_cli() const {
  using enum Handler;
  switch (handler) {  // clang-format off
    case Call: case DeleteAll: case Close: case Connect:
    case PrintWatches: case History: case Redo: case Quit: case Help: return true;
    case Fault: case Wait: case WatchReport: case Client: case Clients: case Why: case Undo: case Save: break;
  }  // clang-format on
  return false;
}

std::string Verb::usage() const {
  return synopsis.empty() ? std::string{name} : std::string{name}.append(" ").append(synopsis);
}

std::span<const Verb> verbs() { return kVerbs; }

const Verb* find_verb(std::string_view name) {
  for (const Verb& verb : kVerbs) {
    if (verb.name == name) return &verb;
  }
  return nullptr;
}

std::vector<Text> help_lines(Language language) {
  std::vector<Text> lines{message(language, "console.helpZkCli")};
  bool ours = false;
  for (const Verb& verb : verbs()) {
    if (!verb.is_in_zk_cli() && !std::exchange(ours, true))
      lines.push_back(message(language, "console.helpOurs"));
    Text& line = lines.emplace_back();
    line.append(ours ? fmt::format("  {:22}", verb.usage()) : "  " + verb.usage());
    if (ours) line.append(message(language, fmt::format("console.about.{}", verb.name)));
  }
  lines.push_back(message(language, "console.helpPrefix"));
  return lines;
}

bool is_unsupported(std::string_view name) {
  static constexpr auto kNames =
      words("addauth", "config", "delquota", "getAcl", "getAllChildrenNumber", "getEphemerals", "listquota",
            "reconfig", "setAcl", "setquota", "version", "whoami");
  return std::find(kNames.begin(), kNames.end(), name) != kNames.end();
}

}  // namespace zksim
