#pragma once

#include <iosfwd>

#include "base/thread_pool.h"
#include "formats/text/point_list.h"
#include "ground/ground.h"

namespace stillpoint::engine {

/// Formats a height with 6 decimals. A height that rounds to zero has no sign.
std::string height_text(double height);

/// Writes the list's rows as CSV, with an added column `height`. Memory use does not grow with the list.
void write_height_table(const Ground& ground, PointList& list, ThreadPool& pool, std::ostream& output);

inline constexpr std::array<std::string_view, 4> water_columns{"height", "water", "flow_east", "flow_north"};

/// Returns the fields of `water_columns`, with commas between them. The last three are empty on dry ground.
std::string water_text(const Shape& shape, const Coordinates& where, const Water& water);

/// Works like `write_height_table`, but adds all of `water_columns`.
void write_water_table(const Ground& ground, PointList& list, ThreadPool& pool, std::ostream& output);

}  // namespace stillpoint::engine
