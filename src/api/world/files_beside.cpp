#include "api/ground/state.h"
#include "formats/elev/file.h"
#include "formats/files/ground_files.h"
#include "formats/gltf/gltf.h"
#include "ground/file/ground_file.h"

namespace stillpoint {

engine::GroundFiles files_beside(const std::string& name) {
  using Path = std::filesystem::path;
  engine::GroundFiles files{
      engine::opened_once(name, [](const Path& file) { return std::make_shared<engine::elevation::File>(file); })};
  engine::open_pictures_with(files, name, engine::read_model_file);
  files.model = engine::opened_once(
      name, [](const Path& file) { return std::make_shared<const engine::Model>(engine::read_gltf(file)); });
  return files;
}

}  // namespace stillpoint
