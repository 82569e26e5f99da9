#pragma once

#include <functional>

#include "ground/query/shell.h"
#include "ground/scatter/scatter.h"

// Finding rocks and plants along a line or around a place. Nothing is cached, so any thread may ask.
namespace stillpoint::engine {

/// All that is within `radius` of a ray, which may have no length.
struct Probe {
  Ray ray;
  double radius = 0.0;
};

/// Calls `found(k, instance)` once for each that comes within probe k, nearer stretches of it first. That may shorten
/// the probe, which ends the search sooner.
void search_scatter(const Ground& ground, std::span<Probe> probes,
                    const std::function<void(std::size_t, const ScatterInstance&)>& found);

/// Where a sphere on a ray first touches a sprout. It passes through a limb that holds its start, and with `sight`
/// through one that holds its end.
std::optional<SweepHit> touch_of(const Shape& shape, const ScatterInstance& instance, const Probe& probe, bool sight);

/// All whose sites are within `radius` of a site, along the datum. Throws if that could be over 4,194,304.
std::vector<ScatterInstance> scatter_around(const Ground& ground, const Site& center, double radius);

}  // namespace stillpoint::engine
