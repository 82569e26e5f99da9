#pragma once

#include <deque>

#include "ground/elevation/streamed_pyramid.h"
#include "net/client/downloads.h"

namespace stillpoint::engine::client {

/// Streams the elevation tiles of a server's world. It fetches the tiles around some focus points, coarse ones first,
/// and any tiles that a query has lacked. Each tile is verified against the digest in its parent, and is dropped once
/// it is far from every focus.
class TileStreamer {
 public:
  /// By default, a tile is fetched when a focus is within this many tile widths of it.
  static constexpr double view_widths = 4.5;
  /// A player can touch the tiles within this many tile widths.
  static constexpr double contact_widths = 1.5;

  struct Focus {
    protocol::Pose pose;
    double widths = view_widths;
  };

  /// Registers one of the server's elevation files. Throws `Error` if the summary is damaged. Until `bind` is called,
  /// every tile that an exact query lacks is fetched.
  void add(const wire::Welcome::Elevation& source, std::string_view summary);
  /// Returns the tiles that have arrived for a file that the world file names. Throws `Error` if the server has not
  /// listed that file.
  [[nodiscard]] std::shared_ptr<const elevation::Pyramid> open(const std::string& file) const;
  /// Records which layers of which bodies use each file.
  void bind(const World& world);
  /// Gives the world's grounds the current set of tiles.
  void sync(World& world);

  /// Works out which tiles are missing, and drops those that are no longer needed. Returns true if none is missing.
  bool plan(std::span<const Focus> foci);
  /// Returns whether all the tiles that a player at this pose could touch have arrived.
  [[nodiscard]] bool has_ground_at(const protocol::Pose& pose) const;

  /// Returns the fetch to send now, if there is one. Only one fetch is outstanding at a time.
  std::optional<wire::FetchTiles> next_request(std::span<const Focus> foci, Clock::time_point now);
  /// Throws `Error` if the tiles were not requested, or do not match their parents' digests.
  void receive(const wire::Tiles& tiles);
  /// Call this when the connection is lost, to forget the outstanding fetch.
  void interrupt() { requested_.clear(); }

  [[nodiscard]] std::uint64_t received() const { return received_; }

 private:
  /// One elevation file.
  struct Source {
    elevation::StreamedPyramid stream;
    std::deque<Cell> queried;                      ///< The tiles that queries have lacked, oldest first.
    std::vector<std::pair<double, Cell>> missing;  ///< The tiles to fetch and their distances in widths, nearest first.
    bool changed = false;                          ///< Whether the tiles have changed since the last `sync`.
  };
  /// An elevation layer that uses a file.
  struct LayerUse {
    int body;
    std::size_t layer_index;
    Shape shape;
    double scale;
    double offset;
    Source* source;
  };

  /// Calls `visit(cell, widths, loaded)` for each tile that is within `range` tile widths of the pose, and whose parent
  /// is loaded.
  static void visit_nearby_tiles(const LayerUse& use, const protocol::Pose& pose, double range,
                                 const std::function<void(const Cell&, double, bool)>& visit);
  void plan(Source& source, std::span<const Focus> foci);

  std::map<std::string, Source> sources_;      ///< Keyed by the file's hash.
  std::map<std::string, std::string> hashes_;  ///< Maps a file's name to its hash.
  std::vector<LayerUse> uses_;
  std::string requested_hash_;  ///< The hash of the file that the outstanding fetch is for.
  std::vector<Cell> requested_;
  Clock::time_point due_;
  std::uint64_t received_ = 0;
};

}  // namespace stillpoint::engine::client
