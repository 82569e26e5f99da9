#pragma once

#include <functional>
#include <map>
#include <utility>

#include "world/scene/object.h"
#include "world/scene/object_index.h"

namespace stillpoint::engine {

/// Owns a world's objects, and keeps a spatial index of them for each frame. An object stays at one address for as long
/// as it exists. Const functions may be called concurrently, but not during a change.
class Objects {
 public:
  /// Sets the issuer of the ids that `add` assigns from now on.
  void set_issuer(std::uint64_t issuer) { last_.issuer = std::max(issuer, ObjectId::first_issuer); }

  /// The id that `add` assigns next has this issuer, and the serial after this one.
  [[nodiscard]] const ObjectId& last_id() const { return last_; }
  void continue_from(const ObjectId& last) { last_ = last; }

  enum class Change : std::uint8_t { added, moved, changed, removed };
  /// The observer is called after each change, or just before a removal. It must not change the objects.
  std::function<void(const Object&, Change)> observer;

  /// Adds an object that has passed `check_object`. It assigns an id if the object has none, and throws if the object's
  /// id is taken.
  Object& add(Object object);
  void remove(const ObjectId& id);

  /// For an unknown id, `find` returns null and `at` throws `NotFound`. To keep the index valid, change an object's
  /// position and frame only through `move`, and never change its bounding radius.
  [[nodiscard]] const Object* find(const ObjectId& id) const;
  [[nodiscard]] const Object& at(const ObjectId& id) const;
  Object& at(const ObjectId& id) { return const_cast<Object&>(std::as_const(*this).at(id)); }
  void move(Object& object, Frame frame, const Position& position);
  void set_data(const ObjectId& id, std::string_view data);

  /// Returns all objects, oldest first.
  [[nodiscard]] const std::map<ObjectId, Object>& all() const { return objects_; }
  /// Returns the spatial index of each frame that has objects.
  [[nodiscard]] const std::map<Frame, ObjectIndex>& indexes() const { return indexes_; }

  /// Calls `visit(id)` for each object in `frame` whose bounding sphere overlaps the given sphere.
  template <class Visit>
  void for_each_overlapping(Frame frame, const Position& center, double radius, const Visit& visit) const {
    const auto index = indexes_.find(frame);
    if (index == indexes_.end()) return;
    index->second.search(
        center,
        [&](const glm::dvec3& low, const glm::dvec3& high, double max_radius) {
          return distance_to_box(low, high) <= radius + max_radius;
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
  /// Returns the nearest `count` objects whose positions are within `radius`, nearest first. It searches every frame
  /// that shares space with `frame`.
  [[nodiscard]] std::vector<Neighbor> nearest(const Ephemeris& ephemeris, Frame frame, const Position& center,
                                              double radius, std::size_t count) const;

 private:
  static double distance_to_box(const glm::dvec3& low, const glm::dvec3& high) {
    return glm::length(glm::clamp(glm::dvec3(0.0), low, high));
  }
  void remove_from_index(const Object& object);

  std::map<ObjectId, Object> objects_;
  std::map<Frame, ObjectIndex> indexes_;
  ObjectId last_;
};

}  // namespace stillpoint::engine
