#include "ground/models/scatter_models.h"

#include "ground/models/plant_models.h"
#include "ground/scatter/scatter.h"

namespace stillpoint::engine {
namespace {

Model built_in_model(ScatterKind kind, int variant) {
  switch (kind) {
    case ScatterKind::rock:
      return rock_model(variant);
    case ScatterKind::palm:
      return palm_model(variant);
    case ScatterKind::scrub:
      return scrub_model(variant);
    case ScatterKind::cactus:
      return cactus_model(variant);
    case ScatterKind::acacia:
      return acacia_model(variant);
    case ScatterKind::birch:
      return birch_model(variant);
    case ScatterKind::kapok:
      return kapok_model(variant);
    case ScatterKind::oak:
      return oak_model(variant);
    case ScatterKind::pine:
      return pine_model(variant);
    case ScatterKind::spruce:
      return spruce_model(variant);
    default:
      return plant_model(kind, variant);
  }
}

}  // namespace

const std::shared_ptr<const Model>& scatter_model(ScatterKind kind, int variant) {
  using Shared = std::shared_ptr<const Model>;
  static const std::array<std::array<Lazy<Shared>, scatter_variants>, built_in_scatter_kinds> models;
  return models.at(static_cast<int>(kind)).at(variant).get([&] {
    return std::make_shared<Shared>(std::make_shared<Model>(built_in_model(kind, variant)));
  });
}

const std::shared_ptr<const Model>& scatter_model(const ScatterRule& rule, int variant) {
  if (!rule.models) return scatter_model(rule.kind, variant);
  const std::shared_ptr<const Model>& own = rule.models->variants.at(variant).model;
  return own ? own : scatter_model(ScatterKind::bush, 0);
}

}  // namespace stillpoint::engine
