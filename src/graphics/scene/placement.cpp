#include "graphics/scene/placement.h"

#include "formats/models/builtin_models.h"
#include "graphics/scene/instance_batcher.h"
#include "ground/lod/frustum.h"

namespace stillpoint::engine {
namespace {

/// The radius, in pixels, at which an object comes into range.
constexpr double min_pixels = 0.35;
/// An object out of view is kept for its shadow if its radius is at least this many pixels.
constexpr double shadow_pixels = 2.0;
constexpr glm::vec3 plain_color{0.78F, 0.76F, 0.72F};

}  // namespace

Placement::Placement()
    : sphere_(std::make_shared<Model>(sphere_model())),
      box_(std::make_shared<Model>(box_model())),
      tube_(std::make_shared<Model>(tube_model())) {}

void Placement::place(const World& world, const WorldTransform& transform, const ObjectId& hidden,
                      DrawList& list) const {
  const double focal_length = list.eye.lens.focal_length();
  const double range = focal_length / min_pixels;
  const Frustum frustum(list.eye);
  std::vector<InstanceBatcher> batchers;
  std::map<const Model*, std::size_t> batcher_indices;

  const auto add_object = [&](const Object& object, const glm::dvec3& offset, const glm::dquat& rotation,
                              bool in_view) {
    const ObjectAppearance& look = object.appearance;
    const auto add = [&](const std::shared_ptr<const Model>& model, const glm::dvec3& center, const glm::dvec3& scale) {
      const auto [found, is_new] = batcher_indices.try_emplace(model.get(), batchers.size());
      if (is_new) batchers.emplace_back(model, focal_length);
      const Instance instance{.offset = offset + rotation * center,
                              .rotation = vector_of(rotation),
                              .scale = scale,
                              .tint = texel_of(look.color.value_or(look.model ? glm::vec3(1.0F) : plain_color))};
      batchers[found->second].add(instance, glm::length(instance.offset), in_view);
      if (list.ground) list.object_models.push_back({model, instance, object.id});
    };
    const RoundedBox solid = object.shape.solid();
    const glm::dvec3 middle(0.0, 0.0, object.has_feet() ? object.shape.height / 2 : 0.0);
    if (look.model) {
      add(look.model, look.origin, glm::dvec3(look.scale));
    } else if (object.shape.form == Form::box) {
      add(box_, middle, solid.half_size);
    } else {
      // A capsule is two spheres and a tube.
      add(sphere_, middle + solid.half_size, glm::dvec3(solid.radius));
      if (solid.half_size.z == 0.0) return;
      add(sphere_, middle - solid.half_size, glm::dvec3(solid.radius));
      add(tube_, middle, {solid.radius, solid.radius, solid.half_size.z});
    }
  };

  for (const auto& [frame, index] : world.objects.indexes()) {
    const std::optional<Eye> eye = transform.eye_in(world.ephemeris(), frame);
    if (!eye) continue;
    const glm::dquat body_from_frame = glm::quat_cast(list.eye.body_from_eye * glm::transpose(eye->body_from_eye));
    index.search(
        eye->position,
        [&](const glm::dvec3& low, const glm::dvec3& high, double max_radius) {
          return glm::length(glm::clamp(glm::dvec3(0.0), low, high)) <= max_radius * range;
        },
        [&](const ObjectIndex::Entry& entry, const glm::dvec3& own_offset) {
          const double distance = glm::length(own_offset);
          if (distance > entry.reach * range || entry.id == hidden) return;
          const glm::dvec3 offset = body_from_frame * own_offset;
          const bool in_view = !frustum.excludes(offset, entry.reach);
          if (!in_view && distance * shadow_pixels > entry.reach * focal_length) return;
          const Object& object = world.objects.at(entry.id);
          add_object(object, offset, body_from_frame * object.motion.rotation, in_view);
          list.objects += in_view ? 1 : 0;
        });
  }
  const std::size_t first = list.batches.size();
  for (InstanceBatcher& batcher : batchers) batcher.finish(list.batches);
  choose_depth_levels(std::span(list.batches).subspan(first));
}

}  // namespace stillpoint::engine
