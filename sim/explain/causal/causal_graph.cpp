#include "sim/explain/causal/causal_graph.h"

#include <tsl/robin_set.h>

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/range/iterator_range_core.hpp>

#include "sim/explain/causal/edges.h"

namespace zksim {
namespace {

using BoostGraph = boost::compressed_sparse_row_graph<boost::bidirectionalS, boost::no_property, EdgeKind,
                                                      boost::no_property, std::uint32_t, std::uint32_t>;

template <class Range>
std::vector<CausalEdge> listed(const BoostGraph& boost_graph, const Range& edges) {
  std::vector<CausalEdge> list;
  for (const auto& edge : boost::make_iterator_range(edges)) {
    list.push_back({.cause = boost::source(edge, boost_graph),
                    .effect = boost::target(edge, boost_graph),
                    .kind = boost_graph[edge]});
  }
  return list;
}

/// Searches breadth first, so that the cost depends on what is found and not on the size of the run.
template <class Next>
std::vector<std::size_t> nearest(std::size_t record, std::size_t most, std::size_t CausalEdge::*end,
                                 Next next) {
  std::vector<std::size_t> found{record};
  tsl::robin_set<std::size_t, Spread> seen;
  for (std::size_t done = 0; done < found.size() && found.size() <= most; ++done) {
    for (const CausalEdge& edge : next(found[done])) {
      if (found.size() <= most && seen.insert(edge.*end).second) found.push_back(edge.*end);
    }
  }
  found.erase(found.begin());
  std::ranges::sort(found);
  return found;
}

}  // namespace

struct CausalGraph::Graph {
  BoostGraph boost_graph;
};

CausalGraph::CausalGraph(std::span<const Record> records, const WatchLifetimes& watches) {
  const CausalEdges edges = find_edges(records, watches);
  graph_.reset(new Graph{{boost::edges_are_unsorted_multi_pass, edges.ends.begin(), edges.ends.end(),
                          edges.kinds.begin(), static_cast<std::uint32_t>(records.size())}});
}

std::size_t CausalGraph::size() const { return boost::num_vertices(graph_->boost_graph); }

std::vector<CausalEdge> CausalGraph::edges_to(std::size_t record) const {
  return listed(graph_->boost_graph,
                boost::in_edges(static_cast<std::uint32_t>(record), graph_->boost_graph));
}

std::vector<CausalEdge> CausalGraph::edges_from(std::size_t record) const {
  return listed(graph_->boost_graph,
                boost::out_edges(static_cast<std::uint32_t>(record), graph_->boost_graph));
}

std::optional<std::size_t> CausalGraph::trigger(std::size_t record) const {
  const BoostGraph& boost_graph = graph_->boost_graph;
  for (const auto& edge :
       boost::make_iterator_range(boost::in_edges(static_cast<std::uint32_t>(record), boost_graph))) {
    if (sets_off(boost_graph[edge])) return boost::source(edge, boost_graph);
  }
  return std::nullopt;
}

std::vector<std::size_t> CausalGraph::causes(std::size_t record, std::size_t most) const {
  return nearest(record, most, &CausalEdge::cause, [&](std::size_t at) { return edges_to(at); });
}

std::vector<std::size_t> CausalGraph::effects(std::size_t record, std::size_t most) const {
  return nearest(record, most, &CausalEdge::effect, [&](std::size_t at) { return edges_from(at); });
}

}  // namespace zksim
