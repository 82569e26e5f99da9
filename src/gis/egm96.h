#pragma once

#include "elevation/geoid.h"
#include "threads/thread_pool.h"

namespace stillpoint::engine::gis {

/// From PROJ's grid. Throws an `Error` if that is not installed.
elevation::Geoid read_egm96(ThreadPool& pool);

}  // namespace stillpoint::engine::gis
