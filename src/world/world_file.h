#pragma once

#include <iosfwd>
#include <string>

#include "world/world.h"

namespace stillpoint::engine {

/// Reads a world file's text. Whatever is wrong throws an `Error` with `name`, the line and the mend.
World read_world(std::istream& stream, const std::string& name, Simd simd = available_simd().back());

/// Opens a world file or, where there is no such file, the preset of that name.
World open_world(const std::string& file_or_preset, Simd simd = available_simd().back());

}  // namespace stillpoint::engine
