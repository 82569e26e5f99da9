#include "ground/models/scatter_models.h"

#include "ground/scatter/scatter.h"

namespace stillpoint::engine {

const std::shared_ptr<const Model>& scatter_model(ScatterKind kind, int variant) {
  using Shared = std::shared_ptr<const Model>;
  static const std::array<std::array<Lazy<Shared>, scatter_variants>, scatter_kind_names.size()> models;
  return models.at(static_cast<int>(kind)).at(variant).get([&] {
    return std::make_shared<Shared>(
        std::make_shared<Model>(kind == ScatterKind::rock ? rock_model(variant) : plant_model(kind, variant)));
  });
}

}  // namespace stillpoint::engine
