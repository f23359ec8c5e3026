#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sim/model/world.h"
#include "sim/play/record.h"
#include "sim/program/program.h"

// Belief beside truth. Intervals are places in a run's records; `until` is none if the run ends first.
namespace zksim {

/// Whether the node is gone, or holds other data than the client last read. `path` is the client's own, a key
/// of Client::last_read.
[[nodiscard]] bool is_stale(const Program& program, const World& world, ClientId client, PathId path);

/// A client's last getData of a node that is not the truth.
struct StaleRead {
  ClientId client;
  PathId path;  // a server path
  TextId believed;
  std::size_t from = 0;  // the write that outdated it, or where the caller got it if it was old on arrival
};

/// As they stand after the last record, in the order of `from`.
[[nodiscard]] std::vector<StaleRead> stale_reads(const Program& program, std::span<const Record> records);

/// A time in which no server held a watch that covers a path, after one had.
struct Unwatched {
  PathId path;  // a server path
  Manager manager{};
  std::size_t from = 0;  // the WatchRemoved of the last entry
  std::optional<std::size_t> until;
  std::size_t writes = 0;  // that found nobody to tell meanwhile
};

/// In the order of `from`.
[[nodiscard]] std::vector<Unwatched> unwatched(const Program& program, std::span<const Record> records);

}  // namespace zksim
