#include "sim/sandbox/console/console_turn.h"

#include <fmt/format.h>

#include "sim/platform/file.h"
#include "sim/platform/text.h"
#include "sim/sandbox/console/inspect.h"
#include "sim/sandbox/console/zk_cli.h"
#include "sim/scenario/values.h"

namespace zksim {
namespace {

using Does = Verb::Does;

constexpr std::size_t kCommandsRecalled = 10;

std::vector<std::string_view> verb_names() {
  std::vector<std::string_view> names;
  for (const Verb& verb : verbs()) names.push_back(verb.name);
  return names;
}

}  // namespace

void Console::Turn::run(const TypedLine& line) {
  const Verb* verb = find_verb(line.verb());
  if (verb == nullptr) refuse_unknown(line.words.front());
  auto arguments = read_arguments(line.words, verb->flags);
  if (!arguments || arguments->rest.size() < verb->least || arguments->rest.size() > verb->most) {
    throw BadInput{verb->usage()};
  }
  client_ = line.client.empty() ? console_.client_ : line.client;
  if (!line.client.empty()) admit(client_);
  if (verb->does == Does::Quit && line.has_prompt) return reopen();  // the tutorial starts zkCli again
  if (verb->does <= Does::Connect) return use_handle(*verb, std::move(*arguments));
  if (verb->does == Does::Save) return save(*arguments);
  dispatch(*verb, arguments->rest);
}

void Console::Turn::save(const Arguments& arguments) {
  const std::string& file = arguments.rest.front();
  if (!arguments.has("f") && is_plain_file(file)) refuse("console.exists", file);
  const std::vector<Loss> losses = arguments.has("y") ? std::vector<Loss>{} : sandbox_.losses(file);
  for (const Loss& loss : losses)
    reply_.lines.push_back(console_line(Kind::Refusal, "", describe(loss, console_.language)));
  if (!losses.empty()) refuse("save.needsFlag", file);
  reply_.save_to = file;
}

const World& Console::Turn::world() {
  if (!record_) return history().state().world;
  if (!past_) past_ = history().state_at(*record_);
  return past_->world;
}

void Console::Turn::refuse(std::string_view key, std::string_view word) const {
  throw BadInput{phrase(console_.language, key, {{"client", client_}, {"word", shortened(word, 40)}})};
}

void Console::Turn::refuse_unknown(const std::string& name) const {
  if (is_left_out(name)) refuse("console.leftOut", name);
  const std::string hint = phrase(console_.language, "console.didYouMean",
                                  {{"word", nearest_word(name, verb_names()).value_or("help")}});
  throw BadInput{fmt::format("Command not found {} {}", shortened(name, 40), hint)};
}

void Console::Turn::dispatch(const Verb& verb, const Names& rest) {
  const std::string first = rest.empty() ? "" : rest.front();
  switch (verb.does) {  // clang-format off
      case Does::PrintWatches: return print_watches(first);
      case Does::History: return recall();
      case Does::Redo: return first.empty() ? step_through_edits(false) : repeat_command(first);
      case Does::Undo: return step_through_edits(true);
      case Does::Help: return note_all(help_lines(console_.language));
      case Does::Fault: return strike(verb.op, rest);
      case Does::Wait: return go_to_settled(), act({.op = Op::Wait, .duration = duration(first)});
      case Does::WatchReport: return report_watches(verb.name, first);
      case Does::Clients: return note_all(client_lines(program(), world(), console_.language));
      case Does::Why: return note_all(why_lines(history(), record(), world(), rest, client_, console_.language));
      case Does::Client: admit(first); console_.client_ = first; return;
      default: reply_.quits = true;
    }  // clang-format on
}

void Console::Turn::admit(const std::string& name) {
  if (program().clients(name).count > 0) return;
  const int step = history().records()[record()].step;
  sandbox_.add_client({.name = name});
  sandbox_.play();
  if (record_) {
    record_ = std::min(step_begin(history().records(), step), last_record());
    go_to_settled();
  }
  reply_.settled = record();
  note(message(console_.language, step < 0 ? "console.added" : "console.addedLate", {{"client", name}}));
}

ClientId Console::Turn::caller() const {
  const ClientRange range = program().clients(client_);
  if (range.count == 0) refuse("console.noClient");
  return range.first;
}

void Console::Turn::use_handle(const Verb& verb, Arguments arguments) {
  if (verb.does == Does::DeleteAll || arguments.has("R")) go_to_settled();
  const Client& process = world().clients[caller()];
  if (process.paused) refuse("console.paused");
  if (process.application.state != Thread::State::Idle) refuse("console.busy");
  const bool is_closed = zk_cli::state_text(world(), caller()) == "CLOSED";
  if (verb.does == Does::Connect) return is_closed ? act({.op = Op::Connect, .client = client_}) : reopen();
  if (is_closed) return say(Kind::Failure, "Not connected");
  if (verb.does == Does::Close) return act({.op = Op::Close, .client = client_});

  WatcherMode& mode =
      console_.watch_modes_.try_emplace(client_, WatcherMode::PersistentRecursive).first->second;
  Errand errand =
      errand_for(verb, std::move(arguments), {program(), world(), client_, mode, console_.language});
  if (!errand.warning.empty()) say(Kind::Output, errand.warning);
  const std::size_t first = start(errand.step);
  const ClientRange callers = program().clients(client_);
  for (std::size_t i = 0; i < callers.count; ++i) {
    console_.transcript_.await(program().name(ClientId::at(callers.first.index + i)), errand);
  }
  finish(first);
  if (console_.transcript_.awaits(program().name(callers.first))) note("console.waiting");
}

void Console::Turn::reopen() {
  go_to_settled();
  act(in_turn({{.op = Op::Close, .client = client_}, {.op = Op::Connect, .client = client_}}));
}

void Console::Turn::strike(Op op, const Names& rest) {
  Step step{.op = op};
  if (names_client(op)) step.client = rest.empty() ? client_ : rest.front();
  if (names_server(op)) step.server = server_name(server(rest.empty() ? "" : rest.front()));
  if (names_client(op) && program().clients(step.client).count == 0)
    refuse("console.unknownClient", step.client);
  if (op == Op::Lag) step.duration = duration(rest.back());
  act(std::move(step));
}

ServerId Console::Turn::server(const std::string& name) {
  if (!name.empty() && !program().server(name)) refuse("console.unknownServer", name);
  if (!name.empty()) return program().server(name);
  const ServerId own = world().handles[world().clients[caller()].handle].server;
  return own ? own : ServerId::at(0);
}

Millis Console::Turn::duration(const std::string& text) const {
  const auto length = parse_duration(whole_number<std::int32_t>(text) ? text + "ms" : text);
  if (!length) refuse("console.badDuration", text);
  return *length;
}

void Console::Turn::go_to_settled() {
  if (record_) record_ = end_of_action(history(), next_settled(history(), *record_));
  past_.reset();
}

std::size_t Console::Turn::start(Step step) {
  const bool goes_on = console_.left_at_ == std::pair{sandbox_.revision(), record()};
  if (!goes_on && record_) console_.transcript_.forget_errands();
  const std::size_t first =
      sandbox_.act(record(), std::move(step), goes_on ? OldFuture::Goes : OldFuture::Stays);
  sandbox_.play();
  const auto& ending = history().ending();
  const bool settles =
      first <= last_record() && ends_top_level_step(history().records()[next_settled(history(), first)]);
  if (settles || !ending) return first;
  const std::string problem = ending->message;
  sandbox_.undo();
  sandbox_.play();
  throw BadInput{problem};
}

void Console::Turn::finish(std::size_t first) {
  const std::size_t last = end_of_action(history(), next_settled(history(), first));
  for (ConsoleLine& line : console_.transcript_.print(sandbox_.history(), first, last, console_.language)) {
    reply_.lines.push_back(std::move(line));
  }
  reply_.settled = last;
  console_.left_at_ = {sandbox_.revision(), last};
}

void Console::Turn::step_through_edits(bool back) {
  if (back ? !sandbox_.can_undo() : !sandbox_.can_redo()) refuse(back ? "console.noUndo" : "console.noRedo");
  back ? sandbox_.undo() : sandbox_.redo();
  sandbox_.play();
  console_.transcript_.forget_errands();
  reply_.settled = last_record();
}

void Console::Turn::print_watches(const std::string& setting) {
  Transcript& transcript = console_.transcript_;
  if (!setting.empty()) return transcript.print_watches(client_, setting == "on");
  say(Kind::Output, transcript.prints_watches(client_) ? "printwatches is on" : "printwatches is off");
}

void Console::Turn::recall() {
  const Names& commands = console_.commands_;
  for (std::size_t i = commands.size() - std::min(commands.size(), kCommandsRecalled + 1);
       i < commands.size(); ++i) {
    say(Kind::Output, fmt::format("{} - {}", i, commands[i]));
  }
}

void Console::Turn::repeat_command(const std::string& number) {
  Names& commands = console_.commands_;
  const auto place = static_cast<std::size_t>(whole_number<std::int32_t>(number).value_or(-1));
  if (place >= commands.size() - 1) throw BadInput{"Command index out of range"};
  const TypedLine line = read_line(commands[place]);
  if (line.words.empty() || line.words.front() == "redo") throw BadInput{"No redoing redos"};
  commands.back() = commands[place];
  run(line);
}

void Console::Turn::report_watches(std::string_view word, const std::string& name) {
  for (const std::string& line : zk_cli::watch_report(word, world(), server(name), program().pool())) {
    reply_.lines.push_back(console_line(Kind::Output, "", line));
  }
}

}  // namespace zksim
