#include "stillpoint/scatter_model.h"

#include "api/ground/model_parts.h"
#include "api/ground/state.h"
#include "world/collision/convex_hull.h"

namespace stillpoint {

namespace {

ScatterModel public_model(const RuleModel& own) {
  std::array hull{public_part(convex_hull(own.model), 0)};
  std::vector<ModelPart> parts = public_parts(own.model, 0);
  scale_parts(hull, own.unit);
  scale_parts(parts, own.unit);
  return {std::move(parts), std::move(hull[0].positions), std::move(hull[0].indices)};
}

}  // namespace

ScatterModel scatter_model(ScatterKind kind, int variant) {
  return public_model({checked_scatter_model(kind, variant)});
}

ScatterModel scatter_model(const Ground& ground, int rule, int variant) {
  return public_model(checked_rule_model(GroundState::of(ground)->drawn, rule, variant));
}

}  // namespace stillpoint
