#include "sim/scenario/not_modelled.h"

#include <array>
#include <string>

namespace zksim {
namespace {

struct Feature {
  std::string_view name;
  std::string_view words;  // each between spaces
};

constexpr std::array kFeatures{
    Feature{"ACLs", " acl acls getACL setACL getAcl setAcl aversion NOAUTH INVALIDACL "},
    Feature{"authentication or SASL",
            " auth addAuth addAuthInfo whoAmI sasl AuthFailed SaslAuthenticated AUTHFAILED "},
    Feature{"container nodes", " CONTAINER createContainer "},
    Feature{"TTL nodes", " ttl createTTL PERSISTENT_WITH_TTL PERSISTENT_SEQUENTIAL_WITH_TTL "},
    Feature{"read-only mode", " readOnly canBeReadOnly ConnectedReadOnly NOTREADONLY "},
    Feature{"reconfiguration", " reconfig reconfigure getConfig updateServerList "},
    Feature{"quotas", " quota quotas setQuota QUOTAEXCEEDED "},
    Feature{"throttling", " throttle maxClientCnxns globalOutstandingLimit THROTTLEDOP "},
    Feature{"local sessions", " localSessions localSessionsEnabled "},
    Feature{"the request timeout", " requestTimeout REQUESTTIMEOUT "},
    Feature{"observers or the inside of Zab", " observer observers initLimit syncLimit "},
    Feature{"TLS", " ssl tls secure "},
    Feature{"the reads that cannot watch", " getEphemerals getAllChildrenNumber "},
    Feature{"the clock times of a Stat", " ctime mtime "},
};

}  // namespace

std::optional<std::string_view> not_modelled(std::string_view word) {
  const std::string wanted = " " + std::string{word} + " ";
  for (const auto& [name, words] : kFeatures) {
    if (words.find(wanted) != std::string_view::npos) return name;
  }
  return std::nullopt;
}

std::optional<std::string_view> not_modelled(Op op, std::string_view path, bool in_ensemble) {
  // An ensemble keeps its configuration there, behind an ACL.
  const bool touches_data = op == Op::Create || op == Op::SetData || (op == Op::GetData && in_ensemble);
  if (touches_data && is_at_or_below(path, "/zookeeper/config")) return "reconfiguration";
  if (op == Op::Create && path.starts_with("/zookeeper/quota/")) return "quotas";
  return std::nullopt;
}

bool is_at_or_below(std::string_view path, std::string_view top) {
  return path.starts_with(top) && (path.size() == top.size() || path[top.size()] == '/');
}

}  // namespace zksim
