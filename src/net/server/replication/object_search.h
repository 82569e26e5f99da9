#pragma once

#include <functional>

#include "net/server/commands/command.h"

namespace stillpoint::engine::server {

struct LocalWorld;

/// A question about objects, as the HTTP routes ask it. Only a query by id can return a player.
struct ObjectQuery {
  Account account;
  std::vector<protocol::Pose> places;  ///< Where the account sees from.
  ObjectId id{};                       ///< If set, the query is for this object alone.
  /// Selects the objects within a radius along the datum, whatever their heights, and orders them by that distance.
  struct Circle {
    std::size_t body = 0;
    Coordinates where;
    double radius = 0.0;
  };
  std::optional<Circle> circle{};
  /// If not empty, selects the objects whose names contain it, ignoring the case of ASCII letters.
  std::string name{};
  std::string model{};  ///< If not empty, the query only asks whether the model with this hash is in use.
  Objects::Neighbor after{-1.0};
  std::size_t limit = 1;
};

struct ObjectPage {
  struct Entry {
    Objects::Neighbor key;  ///< The distance is zero unless the query has a circle.
    std::string json;
    std::uint64_t home = 0;  ///< In a cluster, where the object is stored.
  };
  std::vector<Entry> entries;
  std::optional<Objects::Neighbor> next;  ///< If there may be more, they all come after this key.
  bool uses_model = false;
};

using ObjectTest = std::function<bool(const Object&)>;

/// Answers a query from those of the objects in memory that pass `is_own`. A late page costs no more than an early one.
ObjectPage find_objects(const LocalWorld& local, const ObjectQuery& query, const ObjectTest& is_own);

/// Combines the answers of several servers to one query.
ObjectPage merged(std::vector<ObjectPage> pages, std::size_t limit);

}  // namespace stillpoint::engine::server
