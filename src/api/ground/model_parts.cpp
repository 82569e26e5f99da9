#include "api/ground/model_parts.h"

#include "api/ground/conversions.h"
#include "base/checks.h"
#include "ground/models/scatter_models.h"
#include "ground/scatter/scatter.h"

namespace stillpoint {

ModelPart public_part(const engine::ModelPart& source, int level) {
  const engine::Material& material = source.material;
  ModelPart part{.cutoff = material.alpha == engine::Material::Alpha::mask ? material.cutoff : 0.0F,
                 .double_sided = material.double_sided,
                 .tinted = material.tinted};
  std::vector<int> numbers(source.vertices.size(), -1);
  for (const std::uint32_t index : source.levels.at(level)) {
    if (numbers[index] < 0) {
      numbers[index] = static_cast<int>(part.uvs.size() / 2);
      const engine::ModelVertex& vertex = source.vertices[index];
      const glm::vec4 color = vertex.color * material.color;
      part.positions.insert(part.positions.end(), {vertex.position.x, vertex.position.y, vertex.position.z});
      part.normals.insert(part.normals.end(), {vertex.normal.x, vertex.normal.y, vertex.normal.z});
      part.uvs.insert(part.uvs.end(), {vertex.uv.x, vertex.uv.y});
      part.colors.insert(part.colors.end(), {color.r, color.g, color.b});
    }
    part.indices.push_back(numbers[index]);
  }
  if (const auto& image = material.textures[engine::Material::color_map].image) {
    part.texture_side = image->width;
    for (const engine::Texel& texel : image->texels)
      part.texture.insert(part.texture.end(), {texel.r, texel.g, texel.b, texel.a});
  }
  return part;
}

std::vector<ModelPart> public_parts(const engine::Model& model, int level) {
  std::vector<ModelPart> parts;
  for (const engine::ModelPart& part : model.parts) {
    if (!part.levels.at(level).empty()) parts.push_back(public_part(part, level));
  }
  return parts;
}

const engine::Model& checked_scatter_model(ScatterKind kind, int variant) {
  engine::check_range("the variant", variant, 0, engine::scatter_variants - 1);
  return *engine::scatter_model(checked_enum("the kind", kind, engine::last_built_in_kind), variant);
}

RuleModel checked_rule_model(const engine::Ground& ground, int rule, int variant) {
  const std::vector<engine::ScatterRule>& rules = ground.definition().scatter;
  const auto found = std::ranges::find(rules, rule, &engine::ScatterRule::entry);
  if (found == rules.end())
    engine::throw_error<NotFound>("the body has no scatter rule {}: give an instance's `rule`", rule);
  engine::check_range("the variant", variant, 0, variants_of(*found) - 1);
  if (!found->models) return {*engine::scatter_model(*found, variant)};
  const engine::ScatterModels::Variant& own = found->models->variants[variant];
  if (!own.model) engine::throw_error("the ground library reads no models: load '{}' yourself", own.file);
  return {*own.model, static_cast<float>(own.unit)};
}

void scale_parts(std::span<ModelPart> parts, float factor) {
  for (ModelPart& part : parts) {
    for (float& coordinate : part.positions) coordinate *= factor;
  }
}

}  // namespace stillpoint
