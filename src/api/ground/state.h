#pragma once

#include "api/ground/conversions.h"
#include "api/ground/edit_check.h"
#include "base/paths.h"
#include "base/workers.h"
#include "ground/body.h"
#include "ground/files.h"
#include "ground/mesh/collision_mesh.h"
#include "stillpoint/ground.h"

namespace stillpoint {

/// The data behind a public `Ground`. It is not nested in that class, because the libraries would then export it.
struct detail::GroundState {
  static const std::shared_ptr<const GroundState>& of(const Ground& handle) { return handle.state_; }
  /// Makes a `Ground` from a copy of a body. `index` is the body's index in its world.
  static Ground handle(const engine::Body& body, std::size_t index, engine::Workers workers,
                       std::shared_ptr<const EditCheck> edit_check = {});

  /// Throws `Pending` if a client lacks edits within `radius` meters of a site.
  void require_edits(std::span<const engine::Site> sites, double radius = 0.0) const {
    if (edit_check) edit_check->require(index, body.ground.shape(), sites, radius);
  }

  engine::Body body;     ///< For queries. On a client, its ground throws `Pending` where tiles are missing.
  engine::Ground drawn;  ///< For drawing. It falls back to coarser elevation tiles instead of throwing.
  std::size_t index = 0;
  engine::Workers workers;
  std::shared_ptr<const EditCheck> edit_check;  ///< Null unless this is a client's ground that lacks some edits.
  EditId last_edit = 0;                         ///< No id up to this one is given out again, even if its edit is gone.

  /// Throws `Pending` if a client lacks the edits that the result of a request depends on.
  void require_edits_for(const engine::EditRequest& request) const;
  /// Returns a `Ground` like this one, with one more edit.
  [[nodiscard]] Ground with(engine::EditRequest request) const;
  /// Returns a `Ground` like this one, with other edits.
  [[nodiscard]] Ground edited(engine::Ground ground, EditId newest) const;
};
using detail::GroundState;

/// Follows a ground through its edits, for the classes that stream it.
class GroundSource {
 public:
  explicit GroundSource(std::function<Ground()> latest)
      : latest_(std::move(latest)), current_(GroundState::of(latest_())) {}

  [[nodiscard]] const GroundState& current() const { return *current_; }
  /// Takes the latest snapshot, and returns whether it is a new one.
  bool refresh();
  /// Makes a snapshot the latest. Throws `Error` if it is of another terrain.
  void follow(const Ground& ground);

 private:
  std::function<Ground()> latest_;
  std::shared_ptr<const GroundState> current_;
};

CollisionMesh to_public(engine::RegionMesh grid);
engine::Flatten to_engine(const Flatten& flatten);
engine::Brush to_engine(const Brush& brush);
engine::Clearing to_engine(const Clearing& clearing);
std::optional<glm::vec3> to_engine(const std::optional<std::array<float, 3>>& color);

/// Checks the options, sets the budget of a ground's cache, and returns the threads for its batches.
engine::Workers apply_options(const QueryOptions& options, const engine::Ground& ground);

/// Returns how a `Ground::open` reads the files that its options do not supply. `name` is the world file's path. The
/// ground library and the full libraries each have their own definition.
engine::GroundFiles files_beside(const std::string& name);

}  // namespace stillpoint
