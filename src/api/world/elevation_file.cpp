#include "api/ground/state.h"
#include "formats/elev/file.h"

namespace stillpoint {

std::shared_ptr<const engine::elevation::Pyramid> open_elevation_file(const std::filesystem::path& path) {
  return std::make_shared<engine::elevation::File>(path);
}

}  // namespace stillpoint
