// Only the ground library compiles this file. The other libraries use api/world/elevation_file.cpp.

#include "api/ground/state.h"
#include "base/errors.h"

namespace stillpoint {

std::shared_ptr<const engine::elevation::Pyramid> open_elevation_file(const std::filesystem::path& path) {
  engine::throw_error(
      "cannot read '{}': the ground library opens no .elev files; set GroundOptions::open_elevation, or "
      "link the full library",
      engine::utf8(path));
}

}  // namespace stillpoint
