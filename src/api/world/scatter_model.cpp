#include "stillpoint/scatter_model.h"

#include "api/ground/model_parts.h"
#include "world/collision/convex_hull.h"

namespace stillpoint {

ScatterModel scatter_model(ScatterKind kind, int variant) {
  const engine::Model& model = checked_scatter_model(kind, variant);
  ModelPart hull = public_part(convex_hull(model), 0);
  return {public_parts(model, 0), std::move(hull.positions), std::move(hull.indices)};
}

}  // namespace stillpoint
