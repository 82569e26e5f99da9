#pragma once

#include <iosfwd>

#include "base/thread_pool.h"
#include "formats/text/point_list.h"
#include "ground/ground.h"

namespace stillpoint::engine {

/// With 6 decimals, and no sign on a zero.
std::string height_text(double height);

/// Writes the list's rows, comma-separated, with a last column `height`. Its memory does not grow with the list.
void write_height_table(const Ground& ground, PointList& list, ThreadPool& pool, std::ostream& output);

}  // namespace stillpoint::engine
