#pragma once

#include <functional>

#include "ground/query/shell.h"
#include "ground/scatter/scatter.h"

// These functions find rocks and plants along a ray or around a site. They cache nothing, and are thread-safe.
namespace stillpoint::engine {

/// The capsule of all points within `radius` of a ray. The ray's range may be zero.
struct Probe {
  Ray ray;
  double radius = 0.0;
};

/// Calls `found(k, instance)` once for each instance that intersects probe k. A probe is searched in segments, nearest
/// first. The callback may shorten the probe's range, which ends the search sooner.
void search_scatter(const Ground& ground, std::span<Probe> probes,
                    const std::function<void(std::size_t, const ScatterInstance&)>& found);

/// Returns where a sphere that moves along the probe first touches an instance. The sphere passes through a solid that
/// contains its start. With `line_of_sight`, it also passes through a solid that contains its end.
std::optional<SweepHit> sweep_instance(const Shape& shape, const ScatterInstance& instance, const Probe& probe,
                                       bool line_of_sight);

/// Returns the instances whose sites are within `radius` of `center`. Throws an `Error` if the rules' spacing allows
/// more than 4,194,304.
std::vector<ScatterInstance> scatter_around(const Ground& ground, const Site& center, double radius);

}  // namespace stillpoint::engine
