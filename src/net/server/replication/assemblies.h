#pragma once

#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "world/scene/world.h"

namespace stillpoint::engine::server {

/// Finds the groups of fixed objects that touch, such as the parts of a base, so that each group can be seen from as
/// far as one object of its size. Objects touch if their bounding spheres nearly do.
class Assemblies {
 public:
  /// A larger assembly is seen from no farther than one of this radius.
  static constexpr double max_radius = 100.0;

  struct Assembly {
    Frame frame;
    std::set<ObjectId> parts;
    glm::dvec3 low{HUGE_VAL};  ///< The corners of a box around the parts' positions. It does not shrink with a removal.
    glm::dvec3 high{-HUGE_VAL};
    std::size_t removals = 0;
    std::optional<ObjectIndex::Entry> indexed;

    [[nodiscard]] double radius() const { return std::min(glm::distance(low, high) / 2, max_radius); }
  };

  explicit Assemblies(const Objects& objects) : objects_(objects) {}

  void on_object_changed(const Object& object, Objects::Change change);

  /// Returns the radius by which an object is seen, which is its assembly's if that is larger than its own.
  [[nodiscard]] double radius_of(const Object& object) const;
  /// Each entry holds the positions of all parts of one assembly.
  [[nodiscard]] const std::map<Frame, ObjectIndex>& indexes() const { return indexes_; }
  [[nodiscard]] const Assembly& at(const ObjectIndex::Entry& entry) const { return *assemblies_.at(entry.id.serial); }

 private:
  /// Joins an object to those that it touches, but for one that is about to be removed.
  void join(const Object& object, const ObjectId& leaving);
  void leave(const ObjectId& id);
  void add_part(std::uint64_t number, const Object& object);
  void unindex(Assembly& assembly);

  const Objects& objects_;
  std::unordered_map<ObjectId, std::uint64_t, ObjectIdHash> numbers_;  ///< An object that touches none has no assembly.
  std::unordered_map<std::uint64_t, std::unique_ptr<Assembly>> assemblies_;
  std::map<Frame, ObjectIndex> indexes_;
  std::uint64_t last_number_ = 0;
};

}  // namespace stillpoint::engine::server
