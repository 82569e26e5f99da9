#pragma once

#include "formats/elev/file.h"
#include "net/protocol/codec.h"
#include "net/server/persistence/storage.h"

namespace stillpoint::engine::server {

/// The world's elevation files, whose tiles clients fetch.
class Elevations {
 public:
  /// Checks every tile, since damage that a tick met would stop the server.
  explicit Elevations(const World& world);

  /// Adds the summary of each file to the files that clients can fetch.
  void publish_summaries(AssetStore& assets) const;
  /// Returns the hash of each file's summary, by its path in the world file. Clients know a file only by that hash.
  [[nodiscard]] const std::map<std::string, std::string>& hashes() const { return hashes_; }
  void describe(wire::Welcome& welcome) const;
  /// Throws an `Error` for a request that no client should make.
  void fetch(const wire::FetchTiles& request, wire::Tiles& tiles) const;

 private:
  std::map<std::string, std::string> hashes_;
  std::map<std::string, std::shared_ptr<const elevation::File>> files_;
};

}  // namespace stillpoint::engine::server
