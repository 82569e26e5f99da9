#pragma once

#include "api/ground/edit_check.h"
#include "api/ground/values.h"
#include "base/paths.h"
#include "ground/body.h"
#include "stillpoint/ground.h"

namespace stillpoint {

/// What a public `Ground` points to. It is not nested in that class, or the libraries would export it.
struct detail::GroundState {
  static const std::shared_ptr<const GroundState>& of(const Ground& handle) { return handle.state_; }
  static Ground handle(const engine::Body& body, std::size_t index, std::shared_ptr<const EditCheck> edit_check = {});

  /// Throws `Pending` if a client lacks edits within `radius` meters of a site.
  void require_edits(std::span<const engine::Site> sites, double radius = 0.0) const {
    if (edit_check) edit_check->require(index, body.ground.shape(), sites, radius);
  }

  engine::Body body;     ///< For queries. On a client, its ground throws `Pending` where elevation tiles are missing.
  engine::Ground drawn;  ///< For views. It uses coarser tiles there instead.
  std::size_t index = 0;
  std::shared_ptr<const EditCheck> edit_check;
};
using detail::GroundState;

/// Opens a `.elev` file for a `Ground::open` that was given no `open_elevation`. The ground library and the full
/// libraries each have their own definition.
std::shared_ptr<const engine::elevation::Pyramid> open_elevation_file(const std::filesystem::path& path);

}  // namespace stillpoint
