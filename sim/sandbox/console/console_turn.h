#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "sim/sandbox/console/console.h"
#include "sim/sandbox/rewrite.h"

namespace zksim {

/// The work of one line. What cannot be done throws BadInput.
class Console::Turn {
 public:
  Turn(Console& console, std::optional<std::size_t> record, ConsoleReply& reply)
      : console_{console}, sandbox_{console.sandbox_}, record_{record}, reply_{reply} {
    sandbox_.play();
    if (record_) record_ = end_of_action(history(), std::min(*record_, last_record()));
    if (record_ == last_record()) record_.reset();
  }
  void run(const TypedLine& line);

 private:
  using Kind = ConsoleLine::Kind;

  [[nodiscard]] History& history() const { return *sandbox_.history(); }
  [[nodiscard]] const Program& program() const { return history().program(); }
  [[nodiscard]] std::size_t last_record() const { return history().records().size() - 1; }
  [[nodiscard]] std::size_t record() const { return record_.value_or(last_record()); }
  const World& world();

  void say(Kind kind, std::string_view text) { reply_.lines.push_back(console_line(kind, client_, text)); }
  void note(Text text) { reply_.lines.push_back({.kind = Kind::Note, .text = std::move(text)}); }
  void note(std::string_view key) { note(message(console_.language, key, {{"client", client_}})); }
  void note_all(std::vector<Text> lines) {
    for (Text& line : lines) note(std::move(line));
  }
  [[noreturn]] void refuse(std::string_view key, std::string_view word = {}) const;
  [[noreturn]] void refuse_unknown(const std::string& name) const;
  void save(const Arguments& arguments);
  void dispatch(const Verb& verb, const Names& rest);
  void admit(const std::string& name);
  /// Of a group, its first stands for all.
  [[nodiscard]] ClientId caller() const;
  void use_handle(const Verb& verb, Arguments arguments);
  void reopen();
  void strike(Op op, const Names& rest);
  /// Without a name, the client's own.
  ServerId server(const std::string& name);
  [[nodiscard]] Millis duration(const std::string& text) const;
  /// For what cannot start in the middle of another step.
  void go_to_settled();

  void act(Step step) { finish(start(std::move(step))); }
  std::size_t start(Step step);
  void finish(std::size_t first);
  void step_through_edits(bool back);
  void print_watches(const std::string& setting);
  void recall();
  void repeat_command(const std::string& number);
  void report_watches(std::string_view word, const std::string& name);

  Console& console_;
  Sandbox& sandbox_;
  std::optional<std::size_t> record_;  // none at the end of the run
  ConsoleReply& reply_;
  std::optional<State> past_;  // at `record_`
  std::string client_;
};

}  // namespace zksim
