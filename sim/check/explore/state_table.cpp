#include "sim/check/explore/state_table.h"

#include <algorithm>
#include <tuple>

namespace zksim::search {

void StateTable::split(const Execution& execution) {
  clients_.resize(execution.state.world.clients.size());
  for (const ClientId client : execution.state.world.clients.ids()) {
    Part& part = clients_[client.index];
    part.id = parts_.intern(encoder_.client_part(execution, client, part.mentions));
  }
  shared_.id = parts_.intern(encoder_.shared_part(execution, shared_.mentions));
}

// Any renaming within the classes is sound. This one sorts clients by what can be said of them without names,
// so that nearly all states that differ only in names get the same key.
void StateTable::choose_names() {
  if (renaming_.empty()) renaming_ = symmetry_.identity();
  if (symmetry_.classes().empty()) return;
  seen_.assign(clients_.size(), 0);
  const auto note = [&](const Part& part) {
    std::uint32_t place = 0;
    for (const ClientId client : part.mentions)
      seen_[client.index] += Spread{}(std::uint64_t{part.id} << 32U | ++place);
  };
  note(shared_);
  for (const Part& part : clients_) note(part);
  const auto rank = [&](ClientId client) {
    std::uint64_t whom = 0;
    for (const ClientId other : clients_[client.index].mentions)
      whom = Spread{}(whom + seen_[other.index] + clients_[other.index].id);
    return std::tuple{clients_[client.index].id, seen_[client.index], whom, client};
  };
  for (const std::vector<ClientId>& members : symmetry_.classes()) {
    order_ = members;
    std::sort(order_.begin(), order_.end(), [&](ClientId a, ClientId b) { return rank(a) < rank(b); });
    for (std::size_t i = 0; i < members.size(); ++i) renaming_[order_[i].index] = members[i];
  }
}

void StateTable::join(const Renaming& renaming) {
  order_.resize(renaming.size());
  for (std::size_t i = 0; i < renaming.size(); ++i) order_[renaming[i].index] = ClientId::at(i);
  row_.clear();
  const auto add = [&](const Part& part) {
    row_.push_back(part.id);
    for (const ClientId client : part.mentions) row_.push_back(renaming[client.index].index);
  };
  add(shared_);
  for (const ClientId client : order_) add(clients_[client.index]);
}

std::uint32_t StateTable::number(const Execution& execution) {
  split(execution);
  choose_names();
  join(renaming_);
  return states_.intern(row_);
}

bool StateTable::is_unchanged_by(const Execution& execution, const Renaming& renaming) {
  split(execution);
  join(symmetry_.identity());
  const std::vector<std::uint32_t> before = row_;
  join(renaming);
  return row_ == before;
}

}  // namespace zksim::search
