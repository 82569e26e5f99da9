#include "world/scene/models.h"

#include <algorithm>
#include <set>

#include "base/checks.h"
#include "base/paths.h"
#include "world/collision/convex_hull.h"

namespace stillpoint::engine {
namespace {

/// Unused models are kept up to this total size, so that a model whose objects come and go is not read each time.
constexpr std::size_t max_unused_model_bytes = std::size_t{64} << 20;

/// Estimates a model's memory. A small model counts as 64 KiB, which also bounds the number of cached models.
std::size_t memory_of(const Model& model) {
  std::size_t bytes = 0;
  std::set<const Image*> images;
  for (const ModelPart& part : model.parts) {
    bytes += part.vertices.size() * sizeof(ModelVertex);
    for (const auto& level : part.levels) bytes += level.size() * sizeof(std::uint32_t);
    for (const Texture& texture : part.material.textures) {
      if (texture.image && images.insert(texture.image.get()).second)
        bytes += texture.image->texels.size() * sizeof(Texel);
    }
  }
  return std::max(bytes, std::size_t{64} << 10);
}

void drop_unused(std::map<std::filesystem::path, std::shared_ptr<const Model>>& models) {
  std::size_t unused = 0;
  for (const auto& [file, model] : models) unused += model.use_count() == 1 ? memory_of(*model) : 0;
  std::erase_if(models, [&](const auto& entry) {
    return !entry.second || (unused > max_unused_model_bytes && entry.second.use_count() == 1);
  });
}

}  // namespace

std::string Models::read(const std::filesystem::path& file) {
  if (std::ranges::find(files_, file) == files_.end()) files_.push_back(file);
  return read_file_(file);
}

ObjectAppearance Models::appearance_of(const std::string& path, double scale) {
  return scaled_appearance(path, model_of(path), scale);
}

std::shared_ptr<const Model> Models::model_of(const std::string& path) {
  if (const auto kept = kept_.find(path); kept != kept_.end()) return kept->second;
  const std::filesystem::path file = file_of(path);
  if (!models_.contains(file)) drop_unused(models_);
  std::shared_ptr<const Model>& model = models_[file];
  if (!model) {
    model = std::make_shared<Model>(read_gltf(file, [this](const std::filesystem::path& part) { return read(part); }));
    const std::optional<std::string> warning = model_warning(*model, utf8(file));
    if (warning && std::ranges::find(warnings_, *warning) == warnings_.end()) warnings_.push_back(*warning);
  }
  return model;
}

ObjectAppearance scaled_appearance(const std::string& path, const std::shared_ptr<const Model>& model, double scale) {
  check_range("the scale", scale, 1e-6, 1e6);
  check_range("the size of the model, times its scale,", model->bounding_radius() * scale, 0.0,
              ColliderShape::max_size);
  return {.path = path, .model = model, .scale = scale};
}

void fit_to_model(Object& object, Form form) {
  ObjectAppearance& appearance = object.appearance;
  const glm::dvec3 low(appearance.model->low);
  const glm::dvec3 high(appearance.model->high);
  appearance.origin = (low + high) * (-0.5 * appearance.scale);
  object.shape = {.form = form, .size = glm::max((high - low) * appearance.scale, ColliderShape::min_size)};
  if (form == Form::hull) {
    if (appearance.model->parts.empty()) throw Error("the model's triangles cannot be read: try again");
    const ModelPart hull = convex_hull(*appearance.model);
    std::vector<glm::dvec3> points;
    for (std::size_t k = 0; k < hull.vertices.size(); k += 1 + hull.vertices.size() / ColliderShape::max_points)
      points.push_back(appearance.origin + glm::dvec3(hull.vertices[k].position) * appearance.scale);
    object.shape = ColliderShape::hull(points);
  }
  if (object.center_of_mass) *object.center_of_mass += appearance.origin;
  for (Light& light : object.lights) light.position = vec3_of(vector_of(light.position) + appearance.origin);
  if (object.vehicle) {
    Vehicle vehicle = *object.vehicle;
    const auto shift = [&](auto& records) {
      for (auto& record : records) record.position = vec3_of(vector_of(record.position) + appearance.origin);
    };
    shift(vehicle.wheels);
    shift(vehicle.wings);
    shift(vehicle.engines);
    object.vehicle = std::make_shared<Vehicle>(std::move(vehicle));
  }
  object.motion.position = object.motion.position + glm::normalize(object.motion.rotation) * -appearance.origin;
}

}  // namespace stillpoint::engine
