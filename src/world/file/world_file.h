#pragma once

#include <iosfwd>
#include <string>

#include "ground/file/document.h"
#include "ground/file/ground_file.h"
#include "world/scene/world.h"

namespace stillpoint::engine {

/// Reads a world file's text. A mistake throws an `Error` with `name`, the line and how to fix it. Paths in the file
/// are relative to the folder of `name`. Models are read through `read_file`, and elevation files from the disk.
World read_world(std::istream& stream, const std::string& name, Simd simd = available_simd().back(),
                 const ReadFile& read_file = read_model_file, const Encoding& encoding = {});

/// Reads a world for a host that supplies every file through `read_file`. Each elevation file is then held whole in
/// memory.
World read_hosted_world(std::istream& stream, const std::string& name, const ReadFile& read_file);

/// Reads the world file that a server has sent. It skips the objects, which are replicated separately, and opens no
/// local file: all that it names comes from `files`.
World read_world_without_objects(std::istream& stream, const std::string& name, const GroundFiles& files);

/// Returns the objects that a world file describes, with the ids that `read_world` gives them. `bodies` must be that
/// file's, without any later edits.
std::vector<Object> read_file_objects(world_file::Document& document, std::vector<Body> bodies, const Models& models);

/// Opens a world file, or a preset if `is_preset_name` is true of the argument.
World open_world(const std::string& file_or_preset, Simd simd = available_simd().back(), const Encoding& encoding = {});

}  // namespace stillpoint::engine
