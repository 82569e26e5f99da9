#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "base/paths.h"
#include "formats/models/model.h"

namespace stillpoint::engine {

inline constexpr std::size_t max_model_bytes = std::size_t{256} << 20;

/// From the file system. Throws for one that is over `max_model_bytes`.
std::string read_model_file(const std::filesystem::path& path);

/// Reads the scene of a .gltf or .glb file, with the files that it names, and adds coarser levels. No index or size in
/// it is trusted: whatever is wrong throws an `Error` with the file and the cause.
Model read_gltf(const std::filesystem::path& path, const ReadFile& read_file = read_model_file);

/// A message for the user that names what the model's file has and `read_gltf` ignored, if there is any such thing.
std::optional<std::string> model_warning(const Model& model, const std::string& name);

}  // namespace stillpoint::engine
