#include "sim/explain/why/why.h"

#include <algorithm>

#include "sim/explain/why/case.h"

namespace zksim {

Inquiry::Inquiry(const History& history) : index_{std::make_unique<const WhyIndex>(history)} {}
Inquiry::~Inquiry() = default;

const History& Inquiry::history() const { return index_->history; }
const CausalGraph& Inquiry::graph() const { return index_->graph; }
std::span<const std::size_t> Inquiry::writes() const { return index_->writes; }

std::optional<std::size_t> Inquiry::write_of(std::size_t record) const {
  using enum EventKind;
  const WhyIndex& index = *index_;
  std::size_t at = index.cause(record, {ChangeOrdered, TxnOrdered, CallMade, StepStarted});
  // From a step or a call, on to its transaction.
  while (at != kNotYet && !std::binary_search(index.writes.begin(), index.writes.end(), at)) {
    at = index.effect(at, {CallMade, PacketQueued, RequestSent, RequestReceived, SessionExpired, TxnOrdered,
                           ChangeOrdered});
  }
  return at == kNotYet ? std::nullopt : std::optional{at};
}

bool Inquiry::is_connected(ClientId client, std::size_t record) const {
  const Stint* attached = latest(index_->clients[client].attachments, record);
  return attached != nullptr &&
         std::min(attached->until, index_->hung_up[(*index_)[attached->record].connection]) > record;
}

WhyAnswer Inquiry::ask(std::size_t write, ClientId client, std::size_t moment) const {
  moment = index_->end_of_action(std::clamp(moment, write, graph().size() - 1));
  Account account = WhyCase{*index_, write, client, moment}.solve();
  std::vector<std::size_t>& chain = account.chain;
  chain.push_back(account.responsible);
  std::erase_if(chain, [&](std::size_t record) { return record > moment; });
  std::sort(chain.begin(), chain.end());
  chain.erase(std::unique(chain.begin(), chain.end()), chain.end());
  return {write, client, moment, account.fate, account.catch_up, account.responsible, std::move(chain)};
}

}  // namespace zksim
