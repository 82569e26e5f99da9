#pragma once

#include "graphics/scene/draw_list.h"
#include "graphics/scene/world_transform.h"

namespace stillpoint::engine {

/// Returns the lights of a world's objects whose range reaches into the view. If there are more than `max_lamps`, it
/// keeps those that are brightest at the eye. `shown_motion` may be empty, and is as in `Placement`.
std::vector<Lamp> gather_lamps(const World& world, const WorldTransform& transform, const Eye& eye,
                               const std::function<Motion(const ObjectId&)>& shown_motion);

}  // namespace stillpoint::engine
