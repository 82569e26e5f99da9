#pragma once

#include "world/scene/world.h"

namespace stillpoint::engine::viewer {

/// Keeps what the user builds from one run of the viewer to the next. This is an interface so that the viewer builds
/// without the modules that saved worlds need; saved_work.cpp implements it.
class WorkStore {
 public:
  virtual ~WorkStore() = default;

  /// Applies any saved work to a world that has just been read from `text`. Returns a message for the user, or an empty
  /// one if there is no such work. Throws `Error` if the work cannot be loaded.
  virtual std::string load(World& world, std::string text) = 0;
  /// Says that later saves are of a world that has been read again, and has nothing of the user's yet.
  virtual void rebase(const World& world, std::string text) = 0;
  /// Returns whether an object of the world as it was loaded comes from the world file.
  [[nodiscard]] virtual bool is_from_file(const ObjectId& id) const = 0;
  /// Makes later saves go to a new file, because the world has lost some of what the last one holds.
  virtual void keep_last_save() = 0;
  /// Returns the path that it wrote. Throws if it cannot save.
  virtual std::string save(const World& world) = 0;
};

}  // namespace stillpoint::engine::viewer
