// The sizes of requests and replies in ZooKeeper's serialization (P10).
#include "sim/model/network/network.h"

namespace zksim {
namespace {

constexpr std::uint64_t kMaxPacket = 1'048'575;
constexpr std::uint64_t kInt = 4;
constexpr std::uint64_t kRequestHeader = 8;
constexpr std::uint64_t kReplyHeader = 16;
constexpr std::uint64_t kMultiHeader = 9;
constexpr std::uint64_t kStat = 68;
constexpr std::uint64_t kOpenAcl = 27;

std::uint64_t body_size(Op op, PathId path, TextId data, const Pool& pool) {
  const std::uint64_t size = kInt + pool.length(path);
  if (op == Op::Create) return size + kInt + pool[data].size() + kOpenAcl + kInt;
  if (op == Op::SetData) return size + kInt + pool[data].size() + kInt;
  return size + (is_read(op) ? 1 : op == Op::Sync ? 0 : kInt);
}

}  // namespace

bool is_too_large(const Request& request, const Pool& pool) {
  std::uint64_t size = kRequestHeader;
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
  std::uint64_t size = kReplyHeader + kInt;
  if (result.data) size += pool[result.data].size() + kStat;
  if (result.children) {
    for (const PathId child : *result.children) size += kInt + pool.name(child).size();
  }
  return size > kMaxPacket;
}

}  // namespace zksim
