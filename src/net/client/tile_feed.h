#pragma once

#include <deque>

#include "ground/elevation/stream.h"
#include "net/client/downloads.h"

namespace stillpoint::engine::client {

/// The elevation tiles of a server's world: those around some places, coarse ones first, and those that a query has
/// lacked. Each is checked against its parent's digest, and dropped once it is far away.
class TileFeed {
 public:
  /// A tile is wanted from so many of its widths away.
  static constexpr double sight = 4.5;
  static constexpr double underfoot = 1.5;

  struct Focus {
    protocol::Pose pose;
    double widths = sight;
  };

  /// Throws an `Error` for bytes that are no summary. Until `bind`, every tile that an exact height lacks is wanted.
  void add(const wire::Welcome::Elevation& source, std::string_view summary);
  /// What it has so far of the file that a world file names. Throws an `Error` if the server has told of none.
  [[nodiscard]] std::shared_ptr<const elevation::Pyramid> open(const std::string& file) const;
  /// Learns which bodies have which data.
  void bind(const World& world);
  /// Gives the world's grounds the tiles that there are now.
  void follow(World& world);

  /// Finds what it lacks. Gives whether that is nothing.
  bool survey(std::span<const Focus> foci);
  /// Whether it has all that one who is there may touch.
  [[nodiscard]] bool has_ground_at(const protocol::Pose& pose) const;

  /// What to ask for now, if anything.
  std::optional<wire::FetchTiles> next(std::span<const Focus> foci, Clock::time_point now);
  /// Throws an `Error` for tiles that were not asked for, or are not what their parents say.
  void take(const wire::Tiles& tiles);
  void interrupt() { asked_.clear(); }

  [[nodiscard]] std::uint64_t received() const { return received_; }

 private:
  struct Source {
    elevation::Stream stream;
    std::deque<Cell> wished;
    std::vector<std::pair<double, Cell>> lacking;  ///< The most needed first.
    bool changed = false;
  };
  /// One elevation layer.
  struct Use {
    int body;
    std::size_t stage;
    Shape shape;
    double scale;
    double offset;
    Source* source;
  };

  /// Calls `visit(cell, widths, held)` for each tile within `range` of its widths, of those whose parents it has.
  static void walk(const Use& use, const protocol::Pose& pose, double range,
                   const std::function<void(const Cell&, double, bool)>& visit);
  void survey(Source& source, std::span<const Focus> foci);

  std::map<std::string, Source> sources_;      ///< By hash.
  std::map<std::string, std::string> hashes_;  ///< By file.
  std::vector<Use> uses_;
  std::string asked_of_;
  std::vector<Cell> asked_;
  Clock::time_point due_;
  std::uint64_t received_ = 0;
};

}  // namespace stillpoint::engine::client
