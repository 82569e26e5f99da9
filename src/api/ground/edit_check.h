#pragma once

#include <functional>

#include "ground/query/shell.h"

namespace stillpoint {

/// Stops a client from answering a query with a ground that lacks some of the server's edits in the queried area. Such
/// a query throws `Pending`. Every missing area is requested first, so one round trip is enough for a whole batch.
struct EditCheck {
  /// Throws `Pending` unless the client has all edits within `radius` meters of each site.
  void require(std::size_t body, const engine::Shape& shape, std::span<const engine::Site> sites, double radius) const;
  /// Returns whether the client has all edits that a sphere of `radius` could meet along a ray, and requests the
  /// missing ones.
  [[nodiscard]] bool has_or_requests_along(std::size_t body, const engine::Shape& shape, const engine::Ray& ray,
                                           double radius) const;
  [[noreturn]] static void throw_pending();

  /// Returns whether the client has all edits that overlap the area, and requests them if it does not.
  std::function<bool(std::size_t body, const engine::Shape& shape, const engine::terrain::Area& area)> has_or_requests;
};

}  // namespace stillpoint
