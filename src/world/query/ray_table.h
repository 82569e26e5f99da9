#pragma once

#include <iosfwd>

#include "base/thread_pool.h"
#include "formats/text/point_list.h"
#include "world/query/casts.h"
#include "world/scene/world.h"

namespace stillpoint::engine {

/// What a row of rays takes where it has no column, or an empty one.
struct RayDefaults {
  Cast cast;
  Attitude attitude;
  Above above = Above::surface;
};

/// The same cast from another place, and in the direction of an attitude there.
Cast aimed(const Shape& shape, Cast cast, const Place& place, const Attitude& attitude);

/// Casts the ray of each row, and writes the rows, comma-separated, with what each hit. Its memory does not grow with
/// the list.
void write_ray_table(const World& world, const RayDefaults& defaults, PointList& list, ThreadPool& pool,
                     std::ostream& output);

}  // namespace stillpoint::engine
