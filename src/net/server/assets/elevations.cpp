#include "net/server/assets/elevations.h"

#include "base/errors.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::server {

Elevations::Elevations(const World& world) {
  for (const Body& body : world.bodies) {
    for (const Layer& layer : body.ground.definition().layers) {
      const auto file = std::dynamic_pointer_cast<const elevation::File>(layer.data);
      if (!file) continue;
      const std::string& hash = hashes_[layer.file] = net::sha256(file->summary_bytes());
      if (files_.emplace(hash, file).second) file->verify();
    }
  }
}

void Elevations::publish_summaries(AssetStore& assets) const {
  for (const auto& [hash, file] : files_) assets.add_file(file->summary_bytes());
}

void Elevations::describe(wire::Welcome& welcome) const {
  for (const auto& [hash, file] : files_) {
    wire::Welcome::Elevation& entry = *welcome.add_elevations();
    entry.set_file(hash);
    entry.set_hash(hash);
  }
}

void Elevations::fetch(const wire::FetchTiles& request, wire::Tiles& tiles) const {
  const auto file = files_.find(request.hash());
  if (file == files_.end()) throw Error("the world has no elevation data with that hash");
  const auto& numbers = request.cells();
  if (numbers.empty() || numbers.size() % 4 != 0 || numbers.size() > 4 * protocol::max_tiles)
    throw_error("ask for 1 to {} tiles at a time, by four numbers each", protocol::max_tiles);
  std::size_t bytes = 0;
  for (int start = 0; start < numbers.size() && bytes < 2 * protocol::part_bytes; start += 4) {
    const Cell cell{numbers[start], numbers[start + 1], numbers[start + 2], numbers[start + 3]};
    if (!cell.is_valid()) throw Error("a tile is of no cell");
    bytes += (*tiles.add_contents() = file->second->bytes_of(cell)).size();
  }
}

}  // namespace stillpoint::engine::server
