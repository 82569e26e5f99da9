#pragma once

#include "base/thread_pool.h"
#include "graphics/scene/draw_list.h"
#include "ground/ground.h"

namespace stillpoint::engine {

/// Adds batches for every rock and plant in view of `list.eye` that is at least a pixel large, up to a few million,
/// nearest first. `ScatterStreamer` thins a distant forest out to keep up its frame rate, which a depth picture must
/// not do.
void add_all_scatter(const Ground& ground, Executor& executor, DrawList& list);

}  // namespace stillpoint::engine
