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

using ScatterCallback = std::function<void(std::size_t, const ScatterInstance&)>;
using ScatterTest = std::function<bool(std::size_t, const ScatterInstance&)>;

/// Calls `found(k, instance)` once for each instance whose collision shapes intersect probe k. A probe is searched in
/// segments, nearest first. The callback may shorten the probe's range, which ends the search sooner.
void search_scatter(const Ground& ground, std::span<Probe> probes, const ScatterCallback& found);

/// Does the same for the drawn shapes, which `touches(k, instance)` tests. It may report an instance twice, and may
/// leave out those that are no larger than the tolerance of the probe's ray.
void search_drawn_scatter(const Ground& ground, std::span<Probe> probes, const ScatterTest& touches,
                          const ScatterCallback& found);

/// Returns where a sphere that moves along the probe first touches an instance's collision shapes. The sphere passes
/// through a shape that contains its start.
std::optional<SweepHit> sweep_instance(const Shape& shape, const ScatterInstance& instance, const Probe& probe);

/// Narrows a search for instances.
struct ScatterFilter {
  double min_size = 0.0;        ///< The search may leave out rocks that are smaller than this.
  double min_plant_size = 0.0;  ///< The same for plants.
};

/// Returns the instances whose sites are within `radius` of `center`. Throws an `Error` if the rules' spacing allows
/// more than 4,194,304.
std::vector<ScatterInstance> scatter_around(const Ground& ground, const Site& center, double radius,
                                            const ScatterFilter& filter = {});

/// Returns the instance of a body that has this `scatter_id`, if it stands so near a site that it may reach over it.
std::optional<ScatterInstance> find_instance(const Ground& ground, std::size_t body, std::uint64_t id,
                                             const Site& site);

}  // namespace stillpoint::engine
