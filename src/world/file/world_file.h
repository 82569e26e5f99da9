#pragma once

#include <iosfwd>
#include <string>

#include "ground/file/ground_file.h"
#include "world/scene/world.h"

namespace stillpoint::engine {

/// Reads a world file's text. Whatever is wrong throws an `Error` with `name`, the line and the mend. The files that it
/// names are relative to `name`.
World read_world(std::istream& stream, const std::string& name, Simd simd = available_simd().back(),
                 const ReadFile& read_file = read_model_file, const Encoding& encoding = {});

/// The same for a host that supplies every file through `read_file`. Elevation files are then held in memory whole.
World read_hosted_world(std::istream& stream, const std::string& name, const ReadFile& read_file);

/// All but its objects, and it opens no file: for a text that a server has sent.
World read_ground(std::istream& stream, const std::string& name, const OpenElevation& open);

/// Opens a world file or, where there is no such file, the preset of that name.
World open_world(const std::string& file_or_preset, Simd simd = available_simd().back(), const Encoding& encoding = {});

}  // namespace stillpoint::engine
