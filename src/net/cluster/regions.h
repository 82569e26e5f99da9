#pragma once

#include <set>

#include "net/protocol/codec.h"

namespace stillpoint::engine::cluster {

/// A cell of a body's cube, with everything above it. Regions, zones and the homes of objects are all areas.
///
/// The default area has no body, and is named "world". It holds the space between the bodies, the edits, the players'
/// saved poses and the clock.
struct Area {
  /// The level of an object's home. Such a cell is 8 m wide on the largest body.
  static constexpr int finest = 24;

  int body = Frame::no_body;
  Cell cell;

  /// Returns the area of the finest level that contains a position.
  static Area at(const World& world, Frame frame, const Position& position);
  static Area at(const World& world, const Object& object) { return at(world, object.frame, object.motion.position); }
  /// Packs an area of the finest level into an integer.
  [[nodiscard]] std::uint64_t bits() const;
  /// Returns nothing for bits that name no place in this world.
  static std::optional<Area> from_bits(const World& world, std::uint64_t bits);

  /// Returns the home that an object's row names or implies. Throws an `Error` if the row is invalid.
  static Area of(const World& world, const wire::Thing& message);

  /// Keys order the areas of the finest level along a Z-curve. These return the least and the greatest in this area.
  [[nodiscard]] std::uint64_t key() const;
  [[nodiscard]] std::uint64_t last_key() const {
    return body < 0 ? 0 : key() + (std::uint64_t{1} << 2 * (finest - cell.level)) - 1;
  }

  /// Returns BODY-FACE-LEVEL-I-J, or "world".
  [[nodiscard]] std::string name() const;
  static std::optional<Area> named(std::string_view name);

  [[nodiscard]] Area ancestor(int level) const { return body < 0 ? *this : Area{body, cell.ancestor(level)}; }
  [[nodiscard]] bool holds(const Area& finer) const {
    return finer.body == body && finer.ancestor(cell.level) == *this;
  }
  friend auto operator<=>(const Area&, const Area&) = default;
};

/// The division of the world into regions, and the holder of each, according to the log.
class Regions {
 public:
  static constexpr std::size_t max_count = 1024;
  static constexpr double least_width = 200.0;

  /// A node and its term. A term lasts from the record that announces it until the next such record in the region.
  struct Holder {
    std::string node;
    std::string term;
  };

  /// Starts with a region for each face of each body, and the region "world".
  explicit Regions(const World& world);

  [[nodiscard]] Area region_containing(const Area& home) const;
  /// Returns every region. A region that has never been held has an empty holder.
  [[nodiscard]] const std::map<Area, Holder>& all() const { return regions_; }
  /// Returns an empty holder for an area that is not a region.
  [[nodiscard]] const Holder& holder(const Area& region) const;
  /// Returns the areas to split, from `region` down, so that no region has more than `most` of these homes. It stops at
  /// `max_count` regions and at `least_width`.
  [[nodiscard]] std::vector<Area> splits_for(const World& world, const Area& region, const std::vector<Area>& homes,
                                             std::size_t most) const;

  // These return the keys of the facts that record a holder and a split. A holder's value is its node, a space and its
  // term.
  static std::string holder_key(const Area& region) { return "cluster/holder/" + region.name(); }
  static std::string split_key(const Area& region) { return "cluster/split/" + region.name(); }
  /// Applies a fact, and returns the area that it is about, or nothing for a fact of another kind. Facts may come in
  /// any order.
  std::optional<Area> apply(std::string_view key, std::string_view value);

 private:
  /// Replaces a region that is marked as split with its children, recursively.
  void settle(const Area& area);

  std::map<Area, Holder> regions_;
  std::map<Area, Holder> early_holders_;  ///< The holders of areas whose parents are not yet known to have split.
  std::set<Area> splits_;
};

}  // namespace stillpoint::engine::cluster
