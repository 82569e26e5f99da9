#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace stillpoint::engine::test {

struct Topology {
  std::int64_t euler = 0;       ///< V - E + F: 2 for a globe, and 1 for a sheet.
  std::int64_t open_edges = 0;  ///< With a triangle on one side only.
  std::int64_t bad_edges = 0;   ///< With two triangles that run it the same way.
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
