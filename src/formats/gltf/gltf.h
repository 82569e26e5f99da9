#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/paths.h"
#include "ground/models/model.h"

namespace stillpoint::engine {

/// The limit on a model's files together, and separately on the data that they decompress to.
inline constexpr std::size_t max_model_bytes = std::size_t{256} << 20;

/// Reads a file from the file system. Throws an `Error` if it is unreadable or larger than `max_model_bytes`.
std::string read_model_file(const std::filesystem::path& path);

/// Reads the default scene of a .gltf or .glb file, with the files that it refers to, and generates coarser levels of
/// detail. Every index and size in the file is checked. Any fault throws an `Error` that names the file and the cause.
Model read_gltf(const std::filesystem::path& path, const ReadFile& read_file = read_model_file);

/// Returns a warning that lists the features of the model's file that `read_gltf` ignored, or nothing if it ignored
/// none.
std::optional<std::string> model_warning(const Model& model, const std::string& name);

}  // namespace stillpoint::engine
