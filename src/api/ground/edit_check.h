#pragma once

#include "ground/query/shell.h"

namespace stillpoint {

/// On a client, keeps a query from being answered by a ground that lacks some of the server's edits there. Such a
/// query throws `Pending`, after the server has been asked for all that the whole of it needs.
class EditCheck {
 public:
  virtual ~EditCheck() = default;

  /// For a query of the ground within `radius` meters of each site.
  void require(std::size_t body, const engine::Shape& shape, std::span<const engine::Site> sites, double radius) const;
  /// Returns whether the client has all edits that a sphere of `radius` could meet along a ray, and requests any
  /// others.
  [[nodiscard]] bool has_or_requests_along(std::size_t body, const engine::Shape& shape, const engine::Ray& ray,
                                           double radius) const;
  [[noreturn]] static void throw_pending();

 private:
  /// Returns whether the client has all edits that reach into the area, and asks for them if it does not.
  [[nodiscard]] virtual bool has_or_requests(std::size_t body, const engine::Shape& shape,
                                             const engine::terrain::Area& area) const = 0;
};

}  // namespace stillpoint
