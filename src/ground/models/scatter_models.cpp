#include "ground/models/scatter_models.h"

#include "ground/scatter/scatter.h"

namespace stillpoint::engine {

const std::shared_ptr<const Model>& scatter_model(ScatterKind kind, int variant) {
  using Shared = std::shared_ptr<const Model>;
  static const std::array<std::array<Lazy<Shared>, scatter_variants>, built_in_scatter_kinds> models;
  return models.at(static_cast<int>(kind)).at(variant).get([&] {
    return std::make_shared<Shared>(std::make_shared<Model>(
        kind == ScatterKind::rock ? rock_model(variant)
                                  : plant_model(kind == ScatterKind::scrub ? ScatterKind::bush
                                                : kind > ScatterKind::bush ? ScatterKind::broadleaf
                                                                           : kind,
                                                variant)));
  });
}

const std::shared_ptr<const Model>& scatter_model(const ScatterRule& rule, int variant) {
  if (!rule.models) return scatter_model(rule.kind, variant);
  const std::shared_ptr<const Model>& own = rule.models->variants.at(variant).model;
  return own ? own : scatter_model(ScatterKind::bush, 0);
}

}  // namespace stillpoint::engine
