#include "graphics/scene/placement.h"

#include "base/space/trigonometry.h"
#include "formats/models/solid_models.h"
#include "ground/drawing/instance_batcher.h"
#include "ground/lod/frustum.h"

namespace stillpoint::engine {
namespace {

/// The radius, in pixels, at which an object comes into range.
constexpr double min_pixels = 0.35;
/// An object out of view is kept for its shadow if its radius is at least this many pixels.
constexpr double shadow_pixels = 2.0;
constexpr glm::vec3 plain_color{0.78F, 0.76F, 0.72F};
constexpr glm::vec3 tire_color{0.13F};
constexpr glm::vec3 hub_color{0.62F};

}  // namespace

Placement::Placement()
    : sphere_(std::make_shared<Model>(sphere_model())),
      box_(std::make_shared<Model>(box_model())),
      cylinder_(std::make_shared<Model>(cylinder_model())) {}

template <class Visit>
void Placement::for_each_model(const Object& object, const Visit& visit) const {
  const ObjectAppearance& look = object.appearance;
  if (look.model)
    return visit({look.model, look.origin, no_rotation, glm::dvec3(look.scale), look.color.value_or(glm::vec3(1.0F))});
  // A trigger is invisible unless it is given a color or a model.
  if (object.filter.trigger && !look.color) return;
  const auto add_convex = [&](const Convex& piece, const glm::vec3& color) {
    const glm::dquat rotation = glm::quat_cast(piece.axes);
    if (piece.kind == Convex::Kind::hull)
      return visit({piece.hull->model, piece.center, rotation, glm::dvec3(1.0), color});
    if (piece.radius == 0.0)
      return visit(
          {piece.kind == Convex::Kind::box ? box_ : cylinder_, piece.center, rotation, piece.half_size, color});
    // A capsule is two spheres and a cylinder.
    visit({sphere_, piece.center + piece.axes * piece.half_size, rotation, glm::dvec3(piece.radius), color});
    if (piece.is_sphere()) return;
    visit({sphere_, piece.center - piece.axes * piece.half_size, rotation, glm::dvec3(piece.radius), color});
    visit({cylinder_, piece.center, rotation, {piece.radius, piece.radius, piece.half_size.z}, color});
  };
  const glm::vec3 color = look.color.value_or(plain_color);
  const Geometry* const geometry = object.shape.geometry.get();
  if (geometry == nullptr) {
    add_convex(object.shape.convex().moved(object.shape_offset()), color);
  } else if (geometry->mesh) {
    visit({geometry->mesh, {}, no_rotation, glm::dvec3(1.0), color});
  }
  for (std::size_t k = 0; geometry != nullptr && k < geometry->pieces.size(); ++k) {
    const auto own = geometry->parts.empty() ? std::nullopt : geometry->parts[k].color;
    add_convex(geometry->pieces[k], own ? glm::vec3((*own)[0], (*own)[1], (*own)[2]) : color);
  }
  for (std::size_t k = 0; k < object.wheels.size(); ++k) {
    const Wheel& wheel = object.vehicle->wheels[k];
    const WheelState& state = object.wheels[k];
    const glm::dquat rotation = rotation_by({0.0, 0.0, -state.steer * radians_per_degree}) *
                                rotation_by({-state.angle * radians_per_degree, 0.0, 0.0}) *
                                rotation_by({0.0, pi / 2, 0.0});
    visit({cylinder_, vector_of(state.position), rotation, {wheel.radius, wheel.radius, wheel.width / 2}, tire_color});
    // A square hub shows that the wheel turns.
    visit({box_,
           vector_of(state.position),
           rotation,
           {0.35 * wheel.radius, 0.35 * wheel.radius, 0.53 * wheel.width},
           hub_color});
  }
}

void Placement::place(const World& world, const WorldTransform& transform, const ObjectId& hidden,
                      DrawList& list) const {
  const double focal_length = list.eye.lens.focal_length();
  const double range = focal_length / min_pixels;
  const Frustum frustum(list.eye);
  std::vector<InstanceBatcher> batchers;
  std::map<const Model*, std::size_t> batcher_indices;

  const auto add_object = [&](const Object& object, const glm::dvec3& offset, const glm::dquat& rotation,
                              bool in_view) {
    for_each_model(object, [&](const Piece& piece) {
      const auto [found, is_new] = batcher_indices.try_emplace(piece.model.get(), batchers.size());
      if (is_new) batchers.emplace_back(piece.model, focal_length);
      const Instance instance{.offset = offset + rotation * piece.center,
                              .rotation = vector_of(rotation * piece.rotation),
                              .scale = piece.scale,
                              .tint = texel_of(piece.color)};
      batchers[found->second].add(instance, glm::length(instance.offset), in_view);
      if (list.ground) list.object_models.push_back({piece.model, instance, object.id});
    });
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
          const std::optional<Motion> shown =
              shown_motion && !entry.fixed ? std::optional(shown_motion(entry.id)) : std::nullopt;
          const glm::dvec3 offset = body_from_frame * (shown ? shown->position - eye->position : own_offset);
          const bool in_view = !frustum.excludes(offset, entry.reach);
          if (!in_view && distance * shadow_pixels > entry.reach * focal_length) return;
          const Object& object = world.objects.at(entry.id);
          add_object(object, offset, body_from_frame * (shown ? shown->rotation : object.motion.rotation), in_view);
          list.objects += in_view ? 1 : 0;
        });
  }
  const std::size_t first = list.batches.size();
  for (InstanceBatcher& batcher : batchers) batcher.finish(list.batches);
  choose_depth_levels(std::span(list.batches).subspan(first));
}

}  // namespace stillpoint::engine
