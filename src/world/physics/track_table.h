#pragma once

#include <iosfwd>
#include <string_view>

#include "world/scene/world.h"

namespace stillpoint::engine {

inline constexpr std::string_view track_header = "time,name,body,lat,lon,above_ground,x,y,z,vx,vy,vz,qx,qy,qz,qw\n";

/// Writes a comma-separated row for each object, in the spinning frame of the body that it is near. One that is near
/// none is in the system's frame, and has no body and no coordinates.
void write_tracks(const World& world, std::ostream& output);

}  // namespace stillpoint::engine
