#include "world/physics/props.h"

namespace stillpoint::engine::physics {
namespace {

/// An actor looks this many steps ahead, and this many meters around.
constexpr double steps_ahead = 30.0;
constexpr double leeway = 1.0;
/// What is faster than this a step looks only as far as it must.
constexpr double longest_look = 200.0;

double clearance(const RigidBody& actor) {
  return actor.object->reach() + actor.object->walker_settings.step_height + 3 * skin;
}

bool is_stocked(const RigidBody& actor) {
  const Ray& way = actor.stocked.ray;
  const auto holds = [&](const glm::dvec3& point) {
    const glm::dvec3 nearest = way.at(glm::clamp(glm::dot(point - way.origin, way.direction), 0.0, way.range));
    return glm::distance(nearest, point) + clearance(actor) <= actor.stocked.radius;
  };
  return holds(actor.point()) && holds(actor.point() + actor.travel);
}

void add_props(const Shape& shape, const ScatterInstance& instance, RigidBody& actor) {
  const glm::dquat rotation = instance.rotation(shape);
  std::uint64_t issuer = 2 * static_cast<std::uint64_t>(instance.rule);
  for (const auto& [solid, lift] : instance.limbs()) {
    const Position center = shape.position({instance.site, instance.height}) + rotation * glm::dvec3(0.0, 0.0, lift);
    actor.props.push_back(std::make_shared<Prop>(Object{
        .id = {++issuer, instance.slot.id()},
        .frame = actor.object->frame,
        .motion = {center, rotation},
        .shape = {.form = Form::box, .size = 2.0 * (solid.half_size + solid.radius), .rounding = solid.radius}}));
  }
}

}  // namespace

void stock_props(PhysicsState& stage, std::span<RigidBody* const> actors) {
  for (RigidBody* actor : actors) {
    if (actor->object->frame.spinning) continue;
    actor->props.clear();
    actor->stocked.radius = -1.0;
  }
  const auto lacks = [&](const RigidBody& actor) {
    return actor.object->yields() &&
           !stage.world.bodies[actor.object->frame.body].ground.definition().scatter.empty() && !is_stocked(actor);
  };
  for (const auto& entry : by_body(actors, lacks)) {
    const std::vector<RigidBody*>& group = entry.second;
    std::vector<Probe> probes;
    for (RigidBody* actor : group) {
      const double step = glm::length(actor->travel);
      const glm::dvec3 direction = step > 1e-9 ? actor->travel / step : Ray().direction;
      actor->stocked = {{actor->point(), direction, std::max(step, std::min(steps_ahead * step, longest_look))},
                        clearance(*actor) + leeway};
      actor->props.clear();
      probes.push_back(actor->stocked);
    }
    const Ground& ground = stage.world.bodies[entry.first].ground;
    search_scatter(ground, probes, [&](std::size_t k, const ScatterInstance& instance) {
      add_props(ground.shape(), instance, *group[k]);
    });
  }
}

const Object* support_of(const Objects& objects, const RigidBody& walker) {
  for (const std::shared_ptr<Prop>& prop : walker.props) {
    if (prop->object.id == walker.support) return &prop->object;
  }
  return objects.find(walker.support);
}

}  // namespace stillpoint::engine::physics
