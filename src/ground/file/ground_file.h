#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/paths.h"
#include "base/text_input.h"
#include "ground/body.h"
#include "ground/files.h"

// Reads the part of a world file that the ground depends on: the format, the sun and the bodies. Objects and the
// server's rules are read by `world/file/`.
namespace stillpoint::engine {

/// The value of a world file's `format` key. It also versions the terrain generator, so a file always gives the same
/// ground.
inline constexpr int world_format = 1;

/// Turns a function that opens a file into one for `GroundFiles`. That resolves paths against the folder of the world
/// file `name`, and calls `open` once for each file, however many entries name it.
template <class Open>
auto opened_once(const std::string& name, Open open) {
  using Opened = std::map<std::filesystem::path, decltype(open(std::filesystem::path()))>;
  return [folder = path_from_utf8(name).parent_path(), open = std::move(open),
          opened = std::make_shared<Opened>()](const std::string& path) {
    const std::filesystem::path file = file_in(folder, path);
    const auto known = opened->find(file);
    return known != opened->end() ? known->second : opened->emplace(file, open(file)).first->second;
  };
}

/// Reads the bodies of a world file's text. A mistake throws an `Error` with `name`, the line and how to fix it.
std::vector<Body> read_bodies(std::istream& stream, const std::string& name, const GroundFiles& files);

/// Returns whether the argument is to be looked up among the presets: it has no folder and no extension, and no such
/// file exists.
bool is_preset_name(const std::string& file_or_preset);

/// Returns the text of a world file or a preset, as UTF-8.
std::string world_text(const std::string& file_or_preset, const Encoding& encoding = {});

}  // namespace stillpoint::engine
