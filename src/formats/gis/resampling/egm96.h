#pragma once

#include "base/thread_pool.h"
#include "ground/elevation/geoid.h"

namespace stillpoint::engine::gis {

/// Resamples the EGM96 geoid from PROJ's grid onto the cube's faces. Throws an `Error` if that grid is not installed.
elevation::Geoid read_egm96(ThreadPool& pool);

}  // namespace stillpoint::engine::gis
