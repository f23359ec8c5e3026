#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/model/world.h"
#include "sim/play/record.h"
#include "sim/program/program.h"

// Where what a client last read is no longer what the tree holds.
namespace zksim {

/// Whether the node is gone, or holds other data than the client last read. `path` is the client's own, a key
/// of Client::last_read.
[[nodiscard]] bool is_stale(const Program& program, const World& world, ClientId client, PathId path);

/// A client's last getData of a node, whose data the node no longer has.
struct StaleRead {
  ClientId client;
  PathId path;  // a server path
  TextId believed;
  std::size_t from = 0;  // the write that outdated it, or where the caller got it if it was old on arrival
};

/// The reads that are stale after the last record, in the order of `from`.
[[nodiscard]] std::vector<StaleRead> stale_reads(const Program& program, std::span<const Record> records);

}  // namespace zksim
