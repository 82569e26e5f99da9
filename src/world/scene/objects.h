#pragma once

#include <functional>
#include <map>
#include <utility>

#include "world/scene/object_index.h"

namespace stillpoint::engine {

/// A world's objects. An object stays at one address for as long as it exists.
class Objects {
 public:
  /// The ids that follow are this issuer's.
  void set_issuer(std::uint64_t issuer) { last_.issuer = std::max(issuer, ObjectId::first_issuer); }

  enum class Change : std::uint8_t { added, moved, changed, removed };
  /// Hears of each change as it is made, and of a removal just before. It must change nothing.
  std::function<void(const Object&, Change)> observer;

  /// Of a checked object. Gives it an id, unless it has one: then it throws if that is taken.
  Object& add(Object object);
  void remove(const ObjectId& id);

  /// Null for a stale id, where `at` throws. Only `move` may change the position and the frame, and nothing the size.
  [[nodiscard]] const Object* find(const ObjectId& id) const;
  [[nodiscard]] const Object& at(const ObjectId& id) const;
  Object& at(const ObjectId& id) { return const_cast<Object&>(std::as_const(*this).at(id)); }
  void move(Object& object, Frame frame, const Position& position);
  void set_data(const ObjectId& id, std::string_view data);

  /// Oldest first.
  [[nodiscard]] const std::map<ObjectId, Object>& all() const { return objects_; }
  /// Of each frame that has objects.
  [[nodiscard]] const std::map<Frame, ObjectIndex>& indexes() const { return indexes_; }

  /// Calls `visit(id)` for those of one frame that reach within `radius` of `center`.
  template <class Visit>
  void for_each_reaching(Frame frame, const Position& center, double radius, const Visit& visit) const {
    const auto index = indexes_.find(frame);
    if (index == indexes_.end()) return;
    index->second.search(
        center,
        [&](const glm::dvec3& low, const glm::dvec3& high, double reach) {
          return distance_to_box(low, high) <= radius + reach;
        },
        [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
          if (glm::length(offset) <= radius + entry.reach) visit(entry.id);
        });
  }

  struct Neighbor {
    double distance = 0.0;
    ObjectId id;

    friend auto operator<=>(const Neighbor&, const Neighbor&) = default;
  };
  /// The nearest `count` whose positions are within `radius`, in any frame, nearest first.
  [[nodiscard]] std::vector<Neighbor> nearest(const Ephemeris& ephemeris, Frame frame, const Position& center,
                                              double radius, std::size_t count) const;

 private:
  static double distance_to_box(const glm::dvec3& low, const glm::dvec3& high) {
    return glm::length(glm::clamp(glm::dvec3(0.0), low, high));
  }
  void unlist(const Object& object);

  std::map<ObjectId, Object> objects_;
  std::map<Frame, ObjectIndex> indexes_;
  ObjectId last_;
};

}  // namespace stillpoint::engine
