#pragma once

#include "ground/ground.h"
#include "ground/water/inland_water.h"

// The one place that says what water there is at a site: the sea, a lake or a river. `Ground::waters` asks it.
namespace stillpoint::engine {

/// Returns the water at a site whose ground has this `height`. `inland` is what the drainage layer says there.
Water water_over(const Ground& ground, const Site& site, double height, InlandWater inland = {});

/// Returns the current's speed to the east and to the north, at the coordinates of its site.
glm::dvec2 local_flow(const Shape& shape, const Coordinates& where, const Water& water);

/// Returns whether the world file keeps the sea away from a site.
bool is_in_dry_basin(const Ground& ground, const Site& site);

/// Returns a height below which all of the ground is under water, or minus infinity if there is none.
double flooded_below(const Ground& ground);

}  // namespace stillpoint::engine
