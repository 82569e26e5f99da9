// Only the ground library compiles this file. The other libraries use api/world/files_beside.cpp.

#include "api/ground/state.h"
#include "base/errors.h"

namespace stillpoint {

engine::GroundFiles files_beside(const std::string& name) {
  return engine::refused_files([name](const std::string& path, bool is_picture) {
    return fmt::format(
        "cannot read '{}': the ground library opens no {}; set GroundOptions::{}, or link the full library",
        engine::utf8(engine::file_in(engine::path_from_utf8(name).parent_path(), path)),
        is_picture ? "pictures" : ".elev files", is_picture ? "open_image" : "open_elevation");
  });
}

}  // namespace stillpoint
