#include "sim/sandbox/console/console.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/platform/text.h"
#include "sim/sandbox/console/console_turn.h"
#include "sim/sandbox/console/zk_cli.h"

namespace zksim {

Console::Console(Sandbox& sandbox, Language spoken) : language{spoken}, sandbox_{sandbox} {
  settle_on_client();
}

void Console::look_ahead(std::string_view input) {
  expect_paste(input);
  if (pasting_ == Pasting::Now) pasting_ = Pasting::Throughout;
  std::set<std::string> newcomers;
  for (const std::string_view text : split_lines(input)) {
    const TypedLine line = read_line(text);
    const Verb* verb = find_verb(line.verb());
    if (verb != nullptr && !line.client.empty()) newcomers.insert(line.client);
    if (verb != nullptr && verb->does == Verb::Does::Client && line.words.size() == 2)
      newcomers.insert(line.words[1]);
  }
  std::erase_if(newcomers, [&](const std::string& name) {
    return sandbox_.history()->program().clients(name).count > 0;
  });
  if (!newcomers.empty()) sandbox_.add_clients({newcomers.begin(), newcomers.end()});
}

void Console::expect_paste(std::string_view lines) {
  for (const std::string_view text : split_lines(lines)) {
    if (read_line(text).has_prompt) pasting_ = std::max(pasting_, Pasting::Now);
  }
}

ConsoleReply Console::execute(std::string_view text, std::optional<std::size_t> record) {
  const TypedLine line = read_line(text);
  ConsoleReply reply{.skipped = is_sample_output(line)};
  if (reply.skipped || line.words.empty()) return reply;
  commands_.push_back(line.client.empty() ? line.command : line.client + ": " + line.command);
  settle_on_client();
  try {
    if (first_bad_byte(text)) throw BadInput{phrase(language, "console.notUtf8")};
    Turn{*this, record, reply}.run(line);
  } catch (const BadInput& error) {
    reply.lines.push_back(console_line(ConsoleLine::Kind::Refusal, "", error.mistakes().front().message));
  }
  settle_on_client();
  return reply;
}

std::string Console::prompt(const World& world) const {
  const Program& program = sandbox_.history()->program();
  const ClientId client = program.clients(client_).first;
  if (!client || !world.clients[client].handle)
    return fmt::format("[zk: localhost:2181(CLOSED) {}] ", commands_.size());
  const ServerId server = world.handles[world.clients[client].handle].server;
  return fmt::format("{}[zk: {}({}) {}] ", world.clients.size() > 1 ? client_ + " " : "",
                     world.servers.size() > 1 && server ? server_name(server) : "localhost:2181",
                     zk_cli::state_text(world, client), commands_.size());
}

void Console::settle_on_client() {
  const Program& program = sandbox_.history()->program();
  if (program.clients(client_).count > 0) return;
  client_ = program.setup().clients.size() > 0 ? program.name(ClientId::at(0)) : "";
}

bool Console::is_sample_output(const TypedLine& line) {
  const Verb* verb = find_verb(line.verb());
  if (line.has_prompt || line.words.empty()) {
    in_listing_ = !line.words.empty() && (verb == nullptr || verb->does == Verb::Does::Help);
    if (line.has_prompt) pasting_ = std::max(pasting_, Pasting::Now);
    return false;
  }
  if (pasting_ == Pasting::No) return false;
  if (verb == nullptr || (in_listing_ && verb->is_zk_clis())) return true;
  if (pasting_ == Pasting::Now) pasting_ = Pasting::No;
  return false;
}

std::optional<Text> shared_row(const ConsoleLine& line, std::string_view own) {
  if (line.client.empty() || line.client == own) return line.text;
  if (line.kind == ConsoleLine::Kind::Event && line.text.plain.empty()) return std::nullopt;
  Text row;
  row.append("[" + line.client + "] ");
  row.append(line.text);
  return row;
}

}  // namespace zksim
