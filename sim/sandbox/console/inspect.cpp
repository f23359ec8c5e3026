#include "sim/sandbox/console/inspect.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/explain/why/text.h"
#include "sim/model/path.h"
#include "sim/platform/text.h"
#include "sim/sandbox/console/typed_line.h"
#include "sim/sandbox/console/verbs.h"
#include "sim/sandbox/console/zk_cli.h"

namespace zksim {
namespace {

constexpr std::size_t kMostClientsListed = 200;

Text client_line(const Program& program, const World& world, ClientId id, Language language) {
  static constexpr auto kLinks = words("", "console.cut", "console.silent", "console.held");
  const Client& client = world.clients[id];
  const Handle& handle = world.handles[client.handle];
  Text line = message(language, "console.client",
                      {{"client", program.name(id)},
                       {"state", zk_cli::state_text(world, id)},
                       {"server", server_name(handle.server ? handle.server : ServerId::at(0))},
                       {"session", zk_cli::session_text(handle.session)},
                       {"n", handle.alive ? handle.watches.size() : 0}});
  if (client.link != Link::Up) line.append(message(language, kLinks[static_cast<std::size_t>(client.link)]));
  if (client.paused) line.append(message(language, "console.isPaused"));
  return line;
}

Names child_paths(std::string_view typed, const Program& program, const World& world, ClientId client) {
  Pool& pool = program.pool();
  const std::string parent{typed.substr(0, std::max<std::size_t>(typed.rfind('/'), 1))};
  if (typed.empty()) return {"/"};
  if (!client || path_problem(parent) != PathProblem::None) return {};
  const PathId chroot = program.setup().clients[client].chroot;
  const PathId path = pool.to_server(chroot, pool.path(parent));
  Names paths;
  if (world.tree.find(path) == nullptr) return paths;
  for (const PathId child : world.tree.children(path)) paths.push_back(pool[pool.to_client(chroot, child)]);
  return paths;
}

Names client_names(const Program& program, std::string_view suffix = "") {
  Names names;
  for (const ClientSetup& client : program.setup().clients) names.emplace_back(client.name).append(suffix);
  return names;
}

Names candidates(const TypedLine& line, std::string_view typed, const Program& program, const World& world,
                 ClientId client) {
  Names names;
  if (line.words.size() < 2) {
    if (line.client.empty() && world.clients.size() > 1) names = client_names(program, ":");
    for (const Verb& verb : verbs()) names.emplace_back(verb.name);
    return names;
  }
  const Verb* verb = find_verb(line.words.front());
  if (verb == nullptr) return names;
  if (verb->does == Verb::Does::PrintWatches) return {"off", "on"};
  if (line.words[line.words.size() - 2] == "-m") return {"PERSISTENT", "PERSISTENT_RECURSIVE"};
  if (verb->takes == Verb::Takes::Path || typed.starts_with('/'))
    return child_paths(typed, program, world, client);
  if (verb->takes == Verb::Takes::Client) return client_names(program);
  if (verb->takes == Verb::Takes::Server) {
    for (const ServerId server : world.servers.ids()) names.push_back(server_name(server));
  }
  return names;
}

}  // namespace

std::vector<Text> help_lines(Language language) {
  std::vector<Text> lines{message(language, "console.helpZkCli")};
  bool ours = false;
  for (const Verb& verb : verbs()) {
    if (!verb.is_zk_clis() && !std::exchange(ours, true))
      lines.push_back(message(language, "console.helpOurs"));
    Text& line = lines.emplace_back();
    line.append(ours ? fmt::format("  {:22}", verb.usage()) : "  " + verb.usage());
    if (ours) line.append(message(language, fmt::format("console.about.{}", verb.name)));
  }
  lines.push_back(message(language, "console.helpPrefix"));
  return lines;
}

std::vector<Text> client_lines(const Program& program, const World& world, Language language) {
  std::vector<Text> lines;
  for (const ClientId client : world.clients.ids()) {
    if (lines.size() == kMostClientsListed) {
      lines.push_back(message(language, "console.moreClients", {{"n", world.clients.size() - lines.size()}}));
      break;
    }
    lines.push_back(client_line(program, world, client, language));
  }
  return lines;
}

std::vector<Text> why_lines(const History& history, std::size_t record, const World& world,
                            const Names& words, std::string client, Language language) {
  const Program& program = history.program();
  std::string path;
  for (const std::string& each : words) (each.starts_with('/') ? path : client) = each;
  const ClientId asker = program.clients(client).first;
  if (!asker) throw BadInput{phrase(language, "console.unknownClient", {{"word", client}})};
  const Inquiry inquiry{history};
  const auto writes = inquiry.writes();
  const auto last = std::find_if(writes.rbegin(), writes.rend(), [&](std::size_t write) {
    const PathId written = history.records()[write].event.path;
    return write <= record && (path.empty() || (written && program.pool()[written] == path));
  });
  if (last == writes.rend()) throw BadInput{phrase(language, "why.noWrite")};
  return lines_of(explain(inquiry, inquiry.ask(*last, asker, record), world, language), language);
}

std::string Completions::shared_start() const {
  if (words.empty()) return "";
  const std::string& first = words.front();
  auto end = std::mismatch(first.begin(), first.end(), words.back().begin(), words.back().end()).first;
  while (end != first.begin() && end != first.end() && !starts_character(*end)) --end;
  return {first.begin(), end};
}

Completions complete(std::string_view typed, const Program& program, const World& world,
                     std::string_view client) {
  const std::size_t start = typed.find_last_of(" \t") + 1;
  const std::string_view begun = typed.substr(start);
  // A stand-in keeps the place of a word that has no letter yet.
  const TypedLine line = read_line(std::string{typed.substr(0, start)} + "_");
  Names names = candidates(line, begun, program, world,
                           program.clients(line.client.empty() ? client : line.client).first);
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(begun); });
  std::sort(names.begin(), names.end());
  return {start, std::move(names)};
}

}  // namespace zksim
