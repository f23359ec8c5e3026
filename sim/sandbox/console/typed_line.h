#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/scenario/outcome.h"

namespace zksim {

/// A line for the console, as typed or as pasted from a tutorial.
struct TypedLine {
  bool has_prompt = false;  // it starts with one of zkCli's, such as `[zk: localhost:2181(CONNECTED) 0]`
  std::string client;       // from `bob: get /a`, or from before the prompt
  std::string command;      // what follows these
  Names words;              // the same, split as zkCli splits it; none for a comment

  [[nodiscard]] std::string_view verb() const { return words.empty() ? std::string_view{} : words.front(); }
};

[[nodiscard]] TypedLine read_line(std::string_view text);

/// A command's words, sorted into flags and the rest.
struct CommandArguments {
  ByName<std::string> flags;  // by letter, with the value of one that takes one
  Names rest;

  [[nodiscard]] bool has(std::string_view flag) const { return flags.contains(flag); }
};

/// `letters` are as for getopt ("sv:"). Nothing if there is another flag, or one lacks its value.
[[nodiscard]] std::optional<CommandArguments> read_arguments(const Names& words, std::string_view letters);

}  // namespace zksim
