#pragma once

#include <set>

#include "net/protocol/codec.h"

namespace stillpoint::engine::cluster {

/// A cell of a body, with all that is above it. The one of no body is "world": it has what is between the bodies, and
/// keeps the edits, the players' places and the clock.
struct Area {
  /// Of an object's home: 8 m wide on the largest body.
  static constexpr int finest = 24;

  int body = Frame::no_body;
  Cell cell;

  static Area at(const World& world, Frame frame, const Position& position);
  static Area at(const World& world, const Object& object) { return at(world, object.frame, object.motion.position); }
  /// Of a finest one. None for bits that are of no place in this world.
  [[nodiscard]] std::uint64_t bits() const;
  static std::optional<Area> from_bits(const World& world, std::uint64_t bits);

  /// BODY-FACE-LEVEL-I-J, or "world".
  [[nodiscard]] std::string name() const;
  static std::optional<Area> named(std::string_view name);

  [[nodiscard]] Area ancestor(int level) const { return body < 0 ? *this : Area{body, cell.ancestor(level)}; }
  [[nodiscard]] bool holds(const Area& finer) const {
    return finer.body == body && finer.ancestor(cell.level) == *this;
  }
  friend auto operator<=>(const Area&, const Area&) = default;
};

/// How the log has divided the world into regions, and who holds them.
class Regions {
 public:
  static constexpr std::size_t max_count = 1024;
  static constexpr double least_width = 200.0;

  /// One node's hold on one region, from its first record there to another's first.
  struct Holder {
    std::string node;
    std::string tenure;
  };

  /// A region for each face of each body, and "world".
  explicit Regions(const World& world);

  [[nodiscard]] Area holding(const Area& home) const;
  /// With an empty holder for one that never had any.
  [[nodiscard]] const std::map<Area, Holder>& all() const { return regions_; }
  /// Empty for what is no region.
  [[nodiscard]] const Holder& holder(const Area& region) const;
  /// The region and those within it that must split for none to have more than `most` of these homes.
  [[nodiscard]] std::vector<Area> splits_for(const World& world, const Area& region, const std::vector<Area>& homes,
                                             std::size_t most) const;

  // The keys of the facts that say so. A holder's value is its node, a space and its tenure.
  static std::string holder_key(const Area& region) { return "cluster/holder/" + region.name(); }
  static std::string split_key(const Area& region) { return "cluster/split/" + region.name(); }
  /// Facts may come in any order. Gives the area that this one is about, if it is of these.
  std::optional<Area> take(std::string_view key, std::string_view value);

 private:
  void settle(const Area& area);

  std::map<Area, Holder> regions_;
  std::map<Area, Holder> unborn_;
  std::set<Area> splits_;
};

}  // namespace stillpoint::engine::cluster
