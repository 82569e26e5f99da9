#pragma once

#include "formats/elev/file.h"
#include "net/protocol/codec.h"
#include "net/server/library.h"

namespace stillpoint::engine::server {

/// The world's elevation files, whose tiles clients fetch.
class Elevations {
 public:
  /// Checks every tile, since damage that a tick met would stop the server.
  explicit Elevations(const World& world);

  /// Puts their summaries where clients fetch files.
  void shelve(Library& library) const;
  /// The hash of each file's summary, by the path that the world file has. Clients know a file only by that hash.
  [[nodiscard]] const std::map<std::string, std::string>& hashes() const { return hashes_; }
  void describe(wire::Welcome& welcome) const;
  /// Throws an `Error` for a request that no client should make.
  void fetch(const wire::FetchTiles& request, wire::Tiles& tiles) const;

 private:
  std::map<std::string, std::string> hashes_;
  std::map<std::string, std::shared_ptr<const elevation::File>> files_;
};

}  // namespace stillpoint::engine::server
