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

}  // namespace stillpoint::engine
