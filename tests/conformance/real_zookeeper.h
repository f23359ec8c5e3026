#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "sim/scenario/scenario.h"

namespace zksim::conformance {

/// One play of a scenario on real ZooKeeper.
struct Recording {
  enum class Kind : std::uint8_t {
    Played,
    Unplayable,  // it came to something that cannot be done to the real thing
    Failed,      // the player or ZooKeeper broke down; another try may work
  };
  Kind kind = Kind::Played;
  Scenario scenario;  // if played: with what happened as the expectation of each top-level step
  std::string reason;
};

/// The Java player, as a child process.
class RealZooKeeper {
 public:
  /// `jobs` scenarios play at once. Throws BadInput if the player does not start.
  RealZooKeeper(const std::string& player, std::int64_t jobs);
  RealZooKeeper(const RealZooKeeper&) = delete;
  RealZooKeeper& operator=(const RealZooKeeper&) = delete;

  [[nodiscard]] const std::string& version() const { return version_; }
  /// The nearer of the releases that zksim models.
  [[nodiscard]] Release release() const;

  [[nodiscard]] std::vector<Recording> play(const std::vector<Scenario>& scenarios);

 private:
  /// Its standard input and output are one socket; closing that asks it to end.
  struct Child {
    Child(const std::string& program, const std::string& argument);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    pid_t pid = 0;
    int socket = -1;
  };

  void send(std::string_view text) const;
  [[nodiscard]] std::string receive_line();

  Child child_;
  std::string received_;
  std::string version_;
};

}  // namespace zksim::conformance
