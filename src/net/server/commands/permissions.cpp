#include "net/server/commands/permissions.h"

#include "base/errors.h"
#include "net/server/http_error.h"

namespace stillpoint::engine::server {
namespace {

/// This many changes of a batch count as one against the rate limit.
constexpr double batched_per_change = 10.0;
constexpr double burst_seconds = 10.0;

template <class... Arguments>
void require_quota(bool within, fmt::format_string<Arguments...> limit, Arguments&&... arguments) {
  if (within) return;
  throw HttpError(403, fmt::format("that is past a player's quota of {}: ask an admin",
                                   fmt::format(limit, std::forward<Arguments>(arguments)...)));
}

std::size_t point_count(const ColliderShape& shape) {
  if (!shape.geometry) return 0;
  std::size_t points = shape.geometry->points.size() + shape.geometry->triangles.size() / 3;
  for (const Part& part : shape.geometry->parts) points += 8 + part.points.size();
  return points;
}

/// Returns the fields that let an object move others or itself, and so are for the game to give.
auto assembly_of(const Object& own) {
  return std::tuple(own.parent.id, own.interior, own.gravity, own.vehicle, own.joints.size(),
                    own.walker_settings.jetpack);
}

/// Strokes must not stack past the limit, but a player may always move the ground back toward its natural height.
void check_depth(const Rules& rules, const Ground& ground, const Site& site, double rise) {
  const double offset = ground.height(site) - ground.without_edits().height(site);
  require_quota(!(std::abs(offset + rise) > std::max(rules.max_edit_depth, std::abs(offset))),
                "{} m above or below the ground", rules.max_edit_depth);
}

void check_pad_quota(const Rules& rules, const Ground& ground, const Flatten& flatten, std::span<const Site> sites) {
  require_quota(flatten.grading.reach() <= rules.max_edit_radius, "{} m for the radius and the falloff together",
                rules.max_edit_radius);
  require_quota(sites.size() <= rules.max_road_points, "{} points in a road", rules.max_road_points);
  const Ground natural = ground.without_edits();
  double length = 0.0;
  for (std::size_t k = 0; k < sites.size(); ++k) {
    // The length comes first, because the first height at a new place can be costly.
    if (k > 0) length += glm::distance(sites[k - 1].at, sites[k].at);
    require_quota(length <= rules.max_road_length, "{} m of road", rules.max_road_length);
    const double height = ground.height(sites[k]);
    const double wanted = flatten.path[k].height.value_or(height);
    // Edits must not stack past the limit. Where an admin's edit has passed it, a player may build at that height.
    const double natural_height = natural.height(sites[k]);
    const double allowed = std::max(rules.max_edit_depth, std::abs(height - natural_height));
    require_quota(std::abs(wanted - height) <= rules.max_edit_depth && std::abs(wanted - natural_height) <= allowed,
                  "{} m above or below the ground", rules.max_edit_depth);
  }
}

}  // namespace

std::string refusal_of(const std::function<void()>& check) {
  try {
    check();
    return {};
  } catch (const HttpError& error) {
    return error.what();
  }
}

void Permissions::check_rate(const Account& account, double changes) {
  if (account.admin) return;
  const double rate = world_.rules.max_change_rate;
  const double burst = std::max(rate * burst_seconds, rate > 0.0 ? 1.0 : 0.0);
  if (!change_rates_.try_emplace(account.name, rate, burst).first->second.take(std::min(changes, std::max(burst, 1.0))))
    throw HttpError(429, fmt::format("that is past a player's limit of {} changes a second: slow down", rate));
}

void Permissions::check_size(const Command& command) {
  if (command.actions.empty()) throw Error("the batch has no changes");
  if (command.account.admin) return;
  const auto is_edit = [](const Action& action) {
    const auto* const request = std::get_if<wire::Request>(&action.request);
    return request != nullptr ? !request->has_add() && !request->has_change() && !request->has_remove()
                              : std::holds_alternative<NewEdit>(action.request);
  };
  const auto edits = static_cast<std::size_t>(std::ranges::count_if(command.actions, is_edit));
  require_quota(!command.is_batch || command.actions.size() <= world_.rules.max_batch, "{} changes in a batch",
                world_.rules.max_batch);
  require_quota(edits <= max_batch_edits, "{} edits in a batch", max_batch_edits);
  check_rate(command.account, std::max(static_cast<double>(command.actions.size() - edits) / batched_per_change +
                                           static_cast<double>(edits),
                                       1.0));
}

void Permissions::check_owner(const Account& account, const std::string& owner) const {
  if (!account.admin && !ownership_.owns(account, owner))
    throw HttpError(403, "that is not yours: only its owner or an admin may change it");
}

void Permissions::check_reach(const Command& command, const Object& object) const {
  const Ephemeris ephemeris = world_.ephemeris();
  for (const protocol::Pose& place : command.places) {
    const std::optional<Motion> seen = ephemeris.convert_if_shared({place.motion.position}, place.frame, object.frame);
    if (seen && glm::distance(seen->position - Position{}, object.motion.position - Position{}) <=
                    world_.rules.reach + object.bounding_radius())
      return;
  }
  throw HttpError(403, fmt::format("that is out of your reach of {} m: go closer", world_.rules.reach));
}

void Permissions::check_reach(const Command& command, std::size_t body, std::span<const Site> sites,
                              double radius) const {
  const Ground& ground = world_.bodies[body].ground;
  const Frame frame{static_cast<int>(body), true};
  const Ephemeris ephemeris = world_.ephemeris();
  const double reach = world_.rules.reach + radius;
  for (const protocol::Pose& place : command.places) {
    const std::optional<Motion> seen = ephemeris.convert_if_shared({place.motion.position}, place.frame, frame);
    if (!seen) continue;
    const Location own = ground.shape().locate(seen->position);
    for (const Site& site : sites) {
      const double across = glm::distance(own.site.at, site.at);
      if (across <= reach && std::hypot(across, own.height - ground.height(site)) <= reach) return;
    }
  }
  throw HttpError(403, fmt::format("that is out of your reach of {} m: go closer", world_.rules.reach));
}

void Permissions::check_object(const Object& object, const Object* old) const {
  const Rules& rules = world_.rules;
  static const Object blank;
  const Object& before = old != nullptr ? *old : blank;
  if (object.secret != before.secret) throw HttpError(403, secret_refusal);
  if (!rules.tags && object.tag != before.tag) throw HttpError(403, "a tag is for the game to set: leave it out");
  if (!rules.tags && before.tag != 0)
    throw HttpError(403, "the game has tagged that object, so only the game changes it");

  const Ownership::Counts counts = ownership_.counts_of(object.network.owner);
  const std::size_t members = ownership_.member_count(object.network.owner);
  require_quota(old != nullptr || std::cmp_less(counts.objects, rules.max_objects * members), "{} objects",
                rules.max_objects);
  const bool becomes_movable = object.mobility != Mobility::fixed && before.mobility == Mobility::fixed;
  require_quota(!becomes_movable || std::cmp_less(counts.movable, rules.max_movable * members),
                "{} objects that can move", rules.max_movable);
  require_quota(object.bounding_radius() <= rules.max_object_radius, "{} m from an object's center to its corner",
                rules.max_object_radius);
  for (const Light& light : object.lights)
    require_quota(light.range + glm::length(vector_of(light.position)) <= rules.max_light_range,
                  "{} m for the reach of a light", rules.max_light_range);
  require_quota(object.data.size() <= rules.max_data, "{} bytes of data in an object", rules.max_data);
  require_quota(point_count(object.shape) <= rules.max_shape_points, "{} points and triangles in a shape",
                rules.max_shape_points);
  require_quota(assembly_of(object) == assembly_of(before), "no parents, interiors, joints, jetpacks or vehicles");
  if (assembly_of(before) != assembly_of(blank) && (object.bounding_radius() > before.bounding_radius() + 1e-3 ||
                                                    point_count(object.shape) > point_count(before.shape)))
    throw HttpError(403, "only the game can enlarge a vehicle, or what is attached or joined");
  if (before.vehicle && (object.fuel > before.fuel || object.mass != before.mass))
    throw HttpError(403, "only the game can refuel a vehicle or change its mass");
  for (const auto& [now, then] :
       {std::pair(object.motion.velocity, before.motion.velocity), {object.control.velocity, before.control.velocity}})
    require_quota(now == then || glm::length(now) <= rules.max_object_speed, "{} m/s", rules.max_object_speed);
}

void Permissions::check_edit(const Command& command, const NewEdit& edit) const {
  const Rules& rules = world_.rules;
  const Ground& ground = world_.bodies[edit.body].ground;
  const std::string owner = ownership_.owner_for(command.account);
  const Ownership::Holdings& held = ownership_.holdings_of(owner);
  const std::size_t members = ownership_.member_count(owner);
  const double radius = std::visit([](const auto& own) { return own.grading.radius; }, edit.request);
  if (const auto* const flatten = std::get_if<Flatten>(&edit.request)) {
    const std::vector<Site> sites = checked_sites(ground.shape(), *flatten);
    require_quota(held.edits.size() - held.stroke_count < rules.max_edits * members, "{} edits", rules.max_edits);
    check_reach(command, edit.body, sites, radius);
    return check_pad_quota(rules, ground, *flatten, sites);
  }
  require_quota(held.stroke_count < rules.max_strokes * members, "{} strokes and clearings", rules.max_strokes);
  require_quota(!(radius > rules.max_stroke_radius), "{} m for the radius of a brush or a clearing",
                rules.max_stroke_radius);
  const auto* const brush = std::get_if<Brush>(&edit.request);
  const Site site = ground.shape().site(brush != nullptr ? brush->where : std::get<Clearing>(edit.request).where);
  check_reach(command, edit.body, {&site, 1}, radius > 0.0 ? radius : 0.0);
  if (brush == nullptr) return;
  require_quota(!(std::abs(brush->amount) > rules.max_edit_depth), "{} m above or below the ground",
                rules.max_edit_depth);
  check_depth(rules, ground, site, brush->amount);
}

void Permissions::check(const Command& command, const Proposal& proposal) const {
  using Kind = Request::Kind;
  if (command.account.admin) return;
  if (proposal.kind == Kind::undo) {
    const World::BodyEdit& edit = world_.edits.at(proposal.edit_id);
    check_owner(command.account, edit.owner);
    std::vector<Site> sites;
    for (const Edit::Node& node : edit.edit->nodes)
      sites.push_back(world_.bodies[edit.body].ground.shape().locate(node.center).site);
    check_reach(command, edit.body, sites, edit.edit->grading.radius);
    if (edit.edit->amount != 0.0)
      check_depth(world_.rules, world_.bodies[edit.body].ground, sites.front(), -edit.edit->amount);
    return;
  }
  if (!proposal.object) return check_edit(command, proposal.edit);
  const Object* const old = proposal.target ? &world_.objects.at(proposal.target) : nullptr;
  if (old != nullptr) {
    check_owner(command.account, old->network.owner);
    check_reach(command, *old);
  }
  if (proposal.kind == Kind::remove) return;
  check_object(*proposal.object, old);
  check_reach(command, *proposal.object);
}

void Permissions::check_model_quota(const Account& account, std::uint64_t bytes) const {
  require_quota(account.admin || bytes <= world_.rules.max_model_bytes, "{:g} MiB of models",
                static_cast<double>(world_.rules.max_model_bytes) / (1 << 20));
}

}  // namespace stillpoint::engine::server
