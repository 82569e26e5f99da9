#include "physics/props.h"

namespace stillpoint::engine::physics {
namespace {

/// An actor looks this many steps ahead, and this many meters around.
constexpr double steps_ahead = 30.0;
constexpr double leeway = 1.0;
/// What is faster than this a step looks only as far as it must.
constexpr double longest_look = 200.0;

double clearance(const Actor& actor) { return actor.object->reach() + actor.object->gait.step_height + 3 * skin; }

bool is_stocked(const Actor& actor) {
  const Ray& way = actor.stocked.ray;
  const auto holds = [&](const glm::dvec3& point) {
    const glm::dvec3 nearest = way.at(glm::clamp(glm::dot(point - way.origin, way.direction), 0.0, way.range));
    return glm::distance(nearest, point) + clearance(actor) <= actor.stocked.radius;
  };
  return holds(actor.point()) && holds(actor.point() + actor.travel);
}

void add_props(const Shape& shape, const Sprout& sprout, Actor& actor) {
  const glm::dquat rotation = sprout.rotation(shape);
  std::uint64_t issuer = 2 * static_cast<std::uint64_t>(sprout.rule);
  for (const auto& [solid, lift] : sprout.limbs()) {
    const Position center = shape.position({sprout.site, sprout.height}) + rotation * glm::dvec3(0.0, 0.0, lift);
    actor.props.push_back(std::make_shared<Prop>(Object{.id = {++issuer, sprout.slot.id()},
                                                        .frame = actor.object->frame,
                                                        .motion = {center, rotation},
                                                        .form = Form::box,
                                                        .size = 2.0 * (solid.half_size + solid.radius),
                                                        .rounding = solid.radius}));
  }
}

}  // namespace

void stock_props(Stage& stage, std::span<Actor* const> actors) {
  for (Actor* actor : actors) {
    if (actor->object->frame.spinning) continue;
    actor->props.clear();
    actor->stocked.radius = -1.0;
  }
  const auto lacks = [&](const Actor& actor) {
    return actor.object->yields() && !stage.world.bodies[actor.object->frame.body].ground.recipe().scatter.empty() &&
           !is_stocked(actor);
  };
  for (const auto& entry : by_body(actors, lacks)) {
    const std::vector<Actor*>& group = entry.second;
    std::vector<Probe> probes;
    for (Actor* actor : group) {
      const double step = glm::length(actor->travel);
      const glm::dvec3 direction = step > 1e-9 ? actor->travel / step : Ray().direction;
      actor->stocked = {{actor->point(), direction, std::max(step, std::min(steps_ahead * step, longest_look))},
                        clearance(*actor) + leeway};
      actor->props.clear();
      probes.push_back(actor->stocked);
    }
    const Ground& ground = stage.world.bodies[entry.first].ground;
    search_scatter(ground, probes,
                   [&](std::size_t k, const Sprout& sprout) { add_props(ground.shape(), sprout, *group[k]); });
  }
}

const Object* support_of(const Objects& objects, const Actor& walker) {
  for (const std::shared_ptr<Prop>& prop : walker.props) {
    if (prop->object.id == walker.support) return &prop->object;
  }
  return objects.find(walker.support);
}

}  // namespace stillpoint::engine::physics
