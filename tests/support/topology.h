#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace stillpoint::engine::test {

/// The connectivity of a triangle mesh, for checking that it is watertight.
struct Topology {
  std::int64_t euler = 0;       ///< The Euler characteristic V - E + F, which is 2 for a globe and 1 for a sheet.
  std::int64_t open_edges = 0;  ///< Edges that have a triangle on only one side.
  /// Edges that have more than two triangles, or two that traverse them in the same direction.
  std::int64_t bad_edges = 0;
};

inline Topology topology_of(std::size_t vertices, const std::vector<std::uint32_t>& indices) {
  std::vector<std::uint64_t> edges;
  for (std::size_t k = 0; k < indices.size(); ++k) {
    const std::uint64_t from = indices[k];
    const std::uint64_t to = indices[k % 3 == 2 ? k - 2 : k + 1];
    edges.push_back(std::min(from, to) << 33 | std::max(from, to) << 1 | (from < to ? 1 : 0));
  }
  std::sort(edges.begin(), edges.end());
  Topology topology{.euler = static_cast<std::int64_t>(vertices + indices.size() / 3)};
  for (std::size_t k = 0, end = 0; k < edges.size(); k = end) {
    while (end < edges.size() && edges[end] >> 1 == edges[k] >> 1) ++end;
    --topology.euler;
    if (end - k == 1) ++topology.open_edges;
    if (end - k > 2 || (end - k == 2 && edges[k] == edges[k + 1])) ++topology.bad_edges;
  }
  return topology;
}

}  // namespace stillpoint::engine::test
