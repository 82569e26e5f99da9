#pragma once

#include <functional>
#include <map>
#include <set>
#include <utility>

#include "world/scene/object.h"
#include "world/scene/object_index.h"
#include "world/scene/object_log.h"

namespace stillpoint::engine {

/// Returns whether the shapes of two objects overlap, or are less than `gap` apart. `offset` leads from the first one's
/// position to the second one's.
bool overlap(const Object& first, const Object& second, const glm::dvec3& offset, double gap = 0.0);

/// Owns a world's objects, and keeps a spatial index of them for each frame. An object stays at one address for as long
/// as it exists. Const functions may be called concurrently, but not during a change.
class Objects {
 public:
  /// Sets the issuer of the ids that `add` assigns from now on.
  void set_issuer(std::uint64_t issuer) { last_.issuer = std::max(issuer, ObjectId::first_issuer); }

  /// The id that `add` assigns next has this issuer, and the serial after this one.
  [[nodiscard]] const ObjectId& last_id() const { return last_; }
  /// Returns a number for a joint, which no joint or object has had.
  std::uint64_t take_number() { return ++last_.serial; }
  void continue_from(const ObjectId& last) { last_ = last; }

  using Change = ObjectChange;
  /// The observer is called after each change, or just before a removal. It must not change the objects.
  std::function<void(const Object&, Change)> observer;
  /// Each change is recorded in these logs too.
  std::vector<ObjectLog*> logs;

  /// Adds an object that has passed `check_object`. It assigns an id if the object has none, and throws if the object's
  /// id is taken.
  Object& add(Object object);
  void remove(const ObjectId& id);

  /// For an unknown id, `find` returns null and `at` throws `NotFound`. To keep the index valid, change an object's
  /// position and frame only through `move`, and its bounding radius, its mobility and its lights only through
  /// `replace`.
  [[nodiscard]] const Object* find(const ObjectId& id) const;
  [[nodiscard]] const Object& at(const ObjectId& id) const;
  Object& at(const ObjectId& id) { return const_cast<Object&>(std::as_const(*this).at(id)); }
  void move(Object& object, Frame frame, const Position& position);
  /// Replaces the object that has the same id with one that has passed `check_object`.
  void replace(Object object);
  /// Tells the observer and the logs that an object has changed in place.
  void notify_changed(const Object& object) const { notify(object, Change::changed); }
  void set_data(const ObjectId& id, std::string_view data);
  void set_secret(const ObjectId& id, std::string_view secret);

  /// Returns all objects, oldest first.
  [[nodiscard]] const std::map<ObjectId, Object>& all() const { return objects_; }
  /// Returns the objects that have lights, which may show from much farther away than the objects do.
  [[nodiscard]] const std::set<ObjectId>& lit() const { return lit_; }
  /// Returns the spatial index of each frame that has objects.
  [[nodiscard]] const std::map<Frame, ObjectIndex>& indexes() const { return indexes_; }

  /// Calls `visit(id)` for each object in `frame` whose bounding sphere overlaps the given sphere.
  template <class Visit>
  void for_each_overlapping(Frame frame, const Position& center, double radius, const Visit& visit) const {
    const auto index = indexes_.find(frame);
    if (index == indexes_.end()) return;
    index->second.for_each_overlapping(center, radius,
                                       [&](const ObjectIndex::Entry& entry, const glm::dvec3& /*offset*/) {
                                         visit(entry.id);
                                         return true;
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
  /// Does the same for all objects whose positions or shapes are within `radius`.
  [[nodiscard]] std::vector<Neighbor> within(const Ephemeris& ephemeris, Frame frame, const Position& center,
                                             double radius) const;
  /// Returns the objects that overlap one that is not in the world, and are in the layers that it collides with.
  [[nodiscard]] std::vector<ObjectId> overlapping(const Ephemeris& ephemeris, Object probe) const;

 private:
  static double distance_to_box(const glm::dvec3& low, const glm::dvec3& high) {
    return glm::length(glm::clamp(glm::dvec3(0.0), low, high));
  }
  void notify(const Object& object, Change change) const;
  void remove_from_index(const Object& object);

  std::map<ObjectId, Object> objects_;
  std::map<Frame, ObjectIndex> indexes_;
  std::set<ObjectId> lit_;
  ObjectId last_;
};

}  // namespace stillpoint::engine
