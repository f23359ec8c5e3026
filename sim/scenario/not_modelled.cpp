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

}  // namespace zksim
