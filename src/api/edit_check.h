#pragma once

#include "world/casts.h"

namespace stillpoint {

/// On a client, keeps a query from being answered by a ground that lacks some of the server's edits there. Each
/// `require` throws `Pending` for such a query, after asking the server for all that the whole of it needs.
class EditCheck {
 public:
  virtual ~EditCheck() = default;

  /// For a query of the ground within `radius` meters of each site.
  void require(std::size_t body, const engine::Shape& shape, std::span<const engine::Site> sites, double radius) const;
  /// For casts, as far as the hits that were found for them.
  void require(const engine::Heavens& heavens, std::span<const engine::Cast> casts,
               std::span<const engine::CastHit> hits) const;

 private:
  /// Returns whether the client has all edits that reach into the area, and asks for them if it does not.
  [[nodiscard]] virtual bool has_or_requests(std::size_t body, const engine::Shape& shape,
                                             const engine::terrain::Area& area) const = 0;
};

}  // namespace stillpoint
