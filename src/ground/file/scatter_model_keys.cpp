// Reads the glTF models of a scatter rule, and fits their colliders.

#include <algorithm>

#include "ground/file/keys.h"
#include "ground/models/model.h"
#include "ground/scatter/user_models.h"

namespace stillpoint::engine::world_file {
namespace {

enum class ScatterCollider : std::uint8_t { rounded, box, sphere, capsule, trunk, none };
constexpr std::array<std::string_view, 6> collider_names{"rounded", "box", "sphere", "capsule", "trunk", "none"};
constexpr double max_model_radius = 200.0;

ScatterSolid upright_capsule(const glm::dvec3& low, const glm::dvec3& high) {
  const glm::dvec3 half = (high - low) / 2.0;
  const double radius = std::min((half.x + half.y) / 2, half.z);
  return {{{0.0, 0.0, half.z - radius}, radius}, (low + high) / 2.0};
}

std::vector<ScatterSolid> fit_collider(const Model& model, ScatterCollider collider) {
  // A flat model gets a little thickness.
  const glm::dvec3 low = glm::dvec3(model.low) - 0.005;
  const glm::dvec3 high = glm::dvec3(model.high) + 0.005;
  const glm::dvec3 center = (low + high) / 2.0;
  const glm::dvec3 half = (high - low) / 2.0;
  switch (collider) {
    case ScatterCollider::rounded: {
      const double rounding = 0.7 * std::min({half.x, half.y, half.z});
      return {{{half - rounding, rounding}, center}};
    }
    case ScatterCollider::box:
      return {{{half, 0.0}, center}};
    case ScatterCollider::sphere:
      return {{{glm::dvec3(0.0), (half.x + half.y + half.z) / 3}, center}};
    case ScatterCollider::capsule:
      return {upright_capsule(low, high)};
    case ScatterCollider::trunk: {
      Aabb<glm::dvec3> foot;
      for (const ModelPart& part : model.parts) {
        for (const ModelVertex& vertex : part.vertices) {
          if (vertex.position.z <= low.z + 0.3 * half.z + 0.005) foot.include(glm::dvec3(vertex.position));
        }
      }
      // It reaches under the model, so that its rounded end does not leave a gap at the ground.
      return {upright_capsule({glm::dvec2(foot.low) - 0.005, low.z - foot.size().x / 2},
                              {glm::dvec2(foot.high) + 0.005, high.z})};
    }
    default:
      return {};
  }
}

Model scaled_model(const Model& source, float factor) {
  Model model{source.parts, source.errors, source.low * factor, source.high * factor, source.ignored};
  for (ModelPart& part : model.parts) {
    for (ModelVertex& vertex : part.vertices) vertex.position *= factor;
  }
  for (float& error : model.errors) error *= factor;
  return model;
}

ScatterModels::Variant read_variant(const Value& value, const GroundFiles& files, const ScatterModels& models) {
  ScatterModels::Variant variant{.file = value.text()};
  if (!files.model) return variant;
  const std::shared_ptr<const Model> source = value.with_location([&] { return files.model(variant.file); });
  if (source->triangles(0) > ScatterModels::max_triangles) {
    value.fail("'{}' has {} triangles, past the limit of {} for scatter: simplify it", variant.file,
               source->triangles(0), ScatterModels::max_triangles);
  }
  const float radius = source->bounding_radius();
  const float height = source->high.z - source->low.z;
  if (!(radius > 1e-6F) || (models.unit_height && height < 1e-3F * radius))
    value.fail("'{}' has no height, so it cannot be given a 'size': use 'scale' instead, or another model",
               variant.file);
  variant.unit = models.unit_height ? double{radius} / height : radius;
  if (const double reach = variant.unit * models.factors.high; reach > max_model_radius) {
    value.fail(
        "'{}' would reach {:.4g} m from its origin, past the limit of {} m for scatter: give it a 'size' or a smaller "
        "'scale', and put its origin at its foot",
        variant.file, reach, max_model_radius);
  }
  variant.model = std::make_shared<Model>(scaled_model(*source, 1.0F / radius));
  variant.solids = fit_collider(*variant.model, static_cast<ScatterCollider>(models.collider));
  return variant;
}

}  // namespace

void read_scatter_models(const Table& table, const GroundFiles& files, ScatterRule& rule) {
  ScatterModels models{.factors = rule.size, .unit_height = table.find("size").has_value(), .largest_unit = 0.0};
  if (const auto scale = table.find("scale")) {
    if (models.unit_height) scale->fail("'scale' replaces 'size': keep one or the other");
    models.factors = read_range(*scale, {1e-4, 1e4}, "[0.8, 1.2]");
  }
  if (const auto collider = table.find("collider"))
    models.collider = static_cast<int>(collider->choice(collider_names));
  const Value value = table.require("model", "");
  for (const Value& file : value.node().is_array()
                               ? value.list(1, ScatterModels::max_variants, R"(["oak1.glb", "oak2.glb"])")
                               : std::vector{value})
    models.largest_unit =
        std::max(models.largest_unit, models.variants.emplace_back(read_variant(file, files, models)).unit);
  // Without its models, the size of an instance is only a guess, which must not get the rule refused.
  if (!files.model) models.largest_unit = std::min(1.0, rule.spacing / models.factors.high);
  for (ScatterModels::Variant& variant : models.variants) variant.unit = std::min(variant.unit, models.largest_unit);
  rule.size = {models.factors.low * models.largest_unit, models.factors.high * models.largest_unit};
  rule.models = std::make_shared<ScatterModels>(std::move(models));
}

}  // namespace stillpoint::engine::world_file
