#pragma once

#include "base/paths.h"
#include "ground/files.h"

namespace stillpoint::engine {

/// Sets the functions of `files` that open heightmaps, imagery and textures. Paths are relative to the folder of the
/// world file `name`.
void open_pictures_with(GroundFiles& files, const std::string& name, const ReadFile& read_file);

}  // namespace stillpoint::engine
