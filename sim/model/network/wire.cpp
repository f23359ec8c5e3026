// What requests and replies amount to in ZooKeeper's serialization, and in words.
#include <algorithm>
#include <string>

#include "sim/model/network/network.h"

namespace zksim {
namespace {

constexpr std::size_t kMaxPacket = 1'048'575;
constexpr std::size_t kInt = 4;
constexpr std::size_t kRequestHeader = 8;
constexpr std::size_t kReplyHeader = 16;
constexpr std::size_t kMultiHeader = 9;
constexpr std::size_t kStat = 68;
constexpr std::size_t kOpenAcl = 27;

std::size_t body_size(Op op, PathId path, TextId data, const Pool& pool) {
  const std::size_t size = kInt + pool.length(path);
  if (op == Op::Create) return size + kInt + pool[data].size() + kOpenAcl + kInt;
  if (op == Op::SetData) return size + kInt + pool[data].size() + kInt;
  return size + (is_read(op) ? 1 : op == Op::Sync ? 0 : kInt);
}

TextId preview(const std::vector<PathId>& children, Pool& pool) {
  constexpr std::size_t kShown = 6;
  std::vector<PathId> first(std::min(children.size(), kShown));
  std::partial_sort_copy(children.begin(), children.end(), first.begin(), first.end(),
                         [&](PathId a, PathId b) { return pool.name(a) < pool.name(b); });
  std::string text = "[";
  for (const PathId child : first) text.append(child == first.front() ? "" : ", ").append(pool.name(child));
  return pool.text(text + (children.size() > kShown ? ", …]" : "]"));
}

/// What an event tells of a reply's contents.
struct Contents {
  TextId data;
  std::int32_t version = 0;
  std::int64_t digest = 0;
};

[[gnu::noinline]] Contents contents_of(const std::vector<PathId>& children, Sim& sim) {
  std::uint64_t digest = 0;
  for (const PathId child : children) digest += Spread{}(child.index);
  return {.data = sim.sink.narrated() ? preview(children, sim.pool) : TextId{},
          .version = static_cast<std::int32_t>(children.size()),
          .digest = static_cast<std::int64_t>(digest)};
}

}  // namespace

bool is_too_large(const Request& request, const Pool& pool) {
  std::size_t size = kRequestHeader;
  if (request.path) size += body_size(request.op, request.path, request.data, pool);
  if (request.multi) {
    for (const Write& part : pool[request.multi])
      size += kMultiHeader + body_size(part.op, part.path, part.data, pool);
    size += kMultiHeader;
  }
  return size > kMaxPacket;
}

bool is_too_large(const Response& response, const Pool& pool) {
  const Result& result = response.result;
  std::size_t size = kReplyHeader + kInt;
  if (result.data) size += pool[result.data].size() + kStat;
  if (result.children) {
    for (const PathId child : *result.children) size += kInt + pool.name(child).size();
  }
  return size > kMaxPacket;
}

[[gnu::noinline]] TextId narrate_result(Sim& sim, ClientId client, const Result& result) {
  if (result.children) return preview(*result.children, sim.pool);
  return result.created
             ? sim.pool.text(sim.pool.created_path(sim.setup.clients[client].chroot, result.created))
             : result.data;
}

void tell_reply(Sim& sim, const Connection& connection, EventKind kind, const Response& reply, PathId path) {
  if (!sim.wants(kind)) return;
  const Result& result = reply.result;
  const Contents contents =
      result.children ? contents_of(*result.children, sim) : Contents{result.data, result.stat.version};
  sim.tell(connection, {.kind = kind,
                        .path = path,
                        .data = contents.data,
                        .version = contents.version,
                        .xid = reply.xid,
                        .zxid = reply.zxid,
                        .op = reply.op,
                        .code = result.code,
                        .amount = contents.digest});
}

}  // namespace zksim
