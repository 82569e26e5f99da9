#pragma once

#include <iosfwd>

#include "base/thread_pool.h"
#include "formats/text/point_list.h"
#include "world/query/casts.h"
#include "world/scene/world.h"

namespace stillpoint::engine {

/// The values that a row's ray takes where the table has no column or an empty field.
struct RayDefaults {
  Cast cast;
  Attitude attitude;
  Above above = Above::surface;
};

/// Returns `cast` with its origin at `place`, pointing along the heading and pitch of `attitude` there.
Cast aim_cast(const Shape& shape, Cast cast, const Place& place, const Attitude& attitude);

/// Casts the ray of each row, and writes the rows as CSV with added columns for the hit. Memory use does not grow with
/// the list.
void write_ray_table(const World& world, const RayDefaults& defaults, PointList& list, ThreadPool& pool,
                     std::ostream& output);

}  // namespace stillpoint::engine
