#include "sim/explain/why/overview.h"

#include <algorithm>

#include "sim/explain/captions/caption.h"

namespace zksim {
namespace {

constexpr std::size_t kMostRelated = 400;
constexpr std::size_t kMostNotable = 20;

std::vector<std::size_t> notable(const Inquiry& inquiry, std::vector<std::size_t> records) {
  std::erase_if(records, [&](std::size_t record) {
    return !is_told_at(Detail::Normal, inquiry.history().records()[record].event);
  });
  return records;
}

}  // namespace

std::vector<FateGroup> fates_of(const Inquiry& inquiry, std::size_t write, ClientRange clients,
                                std::size_t moment) {
  const ClientId writer = inquiry.history().records()[write].event.client;
  std::vector<FateGroup> groups(kWords<Fate>.size());
  for (std::size_t i = 0; i < clients.count; ++i) {
    const ClientId client = ClientId::at(clients.first.index + i);
    const Fate fate = inquiry.ask(write, client, moment).fate;
    if (client == writer && fate == Fate::NeverRegistered && clients.count > 1) continue;
    FateGroup& group = groups[static_cast<std::size_t>(fate)];
    group.fate = fate;
    group.clients.push_back(client);
  }
  std::erase_if(groups, [](const FateGroup& group) { return group.clients.empty(); });
  return groups;
}

bool is_puzzling(Fate fate) {
  return fate != Fate::Told && fate != Fate::OnItsWay && kind_of(fate) != FateKind::NotInvolved;
}

const FateGroup* most_puzzling(std::span<const FateGroup> groups) {
  const auto weight = [](const FateGroup& group) {
    if (is_puzzling(group.fate)) return was_told(group.fate) ? 2 : 3;
    return kind_of(group.fate) == FateKind::NotInvolved ? 0 : 1;
  };
  const auto found = std::ranges::max_element(groups, {}, weight);
  return found == groups.end() ? nullptr : &*found;
}

std::vector<std::size_t> notable_causes(const Inquiry& inquiry, std::size_t record) {
  std::vector<std::size_t> causes = notable(inquiry, inquiry.graph().causes(record, kMostRelated));
  if (causes.size() > kMostNotable) causes.erase(causes.begin(), causes.end() - kMostNotable);
  return causes;
}

std::vector<std::size_t> notable_effects(const Inquiry& inquiry, std::size_t record) {
  std::vector<std::size_t> effects = notable(inquiry, inquiry.graph().effects(record, kMostRelated));
  effects.resize(std::min(effects.size(), kMostNotable));
  return effects;
}

}  // namespace zksim
