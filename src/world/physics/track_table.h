#pragma once

#include <iosfwd>
#include <string_view>

#include "world/scene/world.h"

namespace stillpoint::engine {

/// The header row of the table that `write_tracks` writes.
inline constexpr std::string_view track_header = "time,name,body,lat,lon,above_ground,x,y,z,vx,vy,vz,qx,qy,qz,qw\n";

/// Writes one CSV row for each object at the world's present time, in the spinning frame of the object's body. An
/// object in the system's frame is written in that frame, with no body and no coordinates.
void write_tracks(const World& world, std::ostream& output);

}  // namespace stillpoint::engine
