#pragma once

#include "base/thread_pool.h"
#include "ground/elevation/geoid.h"

namespace stillpoint::engine::gis {

/// From PROJ's grid. Throws an `Error` if that is not installed.
elevation::Geoid read_egm96(ThreadPool& pool);

}  // namespace stillpoint::engine::gis
