#pragma once

#include <string>
#include <vector>

#include "base/paths.h"
#include "base/text_input.h"
#include "ground/body.h"

// Reads the part of a world file that the ground depends on: the format, the sun and the bodies. Objects and the
// server's rules are read by `world/file/`.
namespace stillpoint::engine {

/// The value of a world file's `format` key. It also versions the terrain generator, so a file always gives the same
/// ground.
inline constexpr int world_format = 1;

/// Returns the data of an elevation layer, given the path as the world file has it.
using OpenElevation = std::function<std::shared_ptr<const elevation::Pyramid>(const std::string&)>;

/// Resolves paths against the folder of the world file `name`, and calls `open` once for each file, however many layers
/// name it.
OpenElevation caching_elevation_opener(
    const std::string& name,
    std::function<std::shared_ptr<const elevation::Pyramid>(const std::filesystem::path&)> open);

/// Reads the bodies of a world file's text. A mistake throws an `Error` with `name`, the line and how to fix it.
std::vector<Body> read_bodies(std::istream& stream, const std::string& name, const OpenElevation& open);

/// Returns whether the argument is to be looked up among the presets: it has no folder and no extension, and no such
/// file exists.
bool is_preset_name(const std::string& file_or_preset);

/// Returns the text of a world file or a preset, as UTF-8.
std::string world_text(const std::string& file_or_preset, const Encoding& encoding = {});

}  // namespace stillpoint::engine
