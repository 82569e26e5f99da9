#include "net/server/commands/permissions.h"

#include <fmt/format.h>

#include "net/server/http_error.h"

namespace stillpoint::engine::server {
namespace {

// The quotas of a player that a world file cannot change, in meters, meters a second, bytes or counts.
constexpr double max_object_radius = 100.0;
constexpr double max_speed = 1000.0;
constexpr std::size_t max_data = 16384;
constexpr std::size_t max_shape_points = 512;
constexpr std::size_t max_movable = 32;
constexpr double max_edit_radius = 200.0;
constexpr double max_stroke_radius = 50.0;
constexpr double max_light_range = 200.0;
constexpr double max_edit_depth = 100.0;
constexpr double max_road_length = 2000.0;
constexpr std::size_t max_road_points = 64;

void require_quota(bool within, std::string_view limit) {
  if (!within) throw HttpError(403, fmt::format("that is past a player's quota of {}: ask an admin", limit));
}

/// Checks the size of a stroke or a clearing.
template <class Request>
void check_stroke_quota(const Ground& ground, const Request& request) {
  require_quota(!(request.grading.radius > max_stroke_radius),
                fmt::format("{} m for the radius of a brush or a clearing", max_stroke_radius));
  if constexpr (std::is_same_v<Request, Brush>) {
    // Strokes must not stack past the limit, but a player may always move the ground back toward its natural height.
    const Site site = ground.shape().site(request.where);
    const double offset = ground.height(site) - ground.without_edits().height(site);
    require_quota(!(std::abs(request.amount) > max_edit_depth) &&
                      !(std::abs(offset + request.amount) > std::max(max_edit_depth, std::abs(offset))),
                  fmt::format("{} m above or below the ground", max_edit_depth));
  }
}

template <class Id>
void set_membership(std::set<Id>& ids, const Id& id, bool member) {
  if (member) {
    ids.insert(id);
  } else {
    ids.erase(id);
  }
}

}  // namespace

void Permissions::check_rate(const Account& account) {
  if (!account.admin && !holdings_[account.name].change_rate.take(1.0))
    throw HttpError(429, "that is past a player's limit of 20 changes a second: slow down");
}

void Permissions::check_owner(const Account& account, const std::string& owner) {
  if (!account.admin && owner != account.name)
    throw HttpError(403, "that is not yours: only its owner or an admin may change it");
}

const Object& Permissions::changeable_object(const Account& account, const ObjectId& id) const {
  const Object& object = world_.objects.at(id);
  if (object.network.player) throw HttpError(403, "that is a player, which only its own client moves");
  check_owner(account, object.network.owner);
  return object;
}

void Permissions::check_object_quota(const Account& account, const Object& object, const Object* old) const {
  if (account.admin) return;
  const Holdings& held = holdings_of(account.name);
  require_quota(old != nullptr || held.objects.size() < world_.rules.max_objects,
                fmt::format("{} objects", world_.rules.max_objects));
  const bool becomes_movable =
      object.mobility != Mobility::fixed && (old == nullptr || old->mobility == Mobility::fixed);
  require_quota(!becomes_movable || held.movable_count < max_movable,
                fmt::format("{} objects that can move", max_movable));
  require_quota(object.bounding_radius() <= max_object_radius,
                fmt::format("{} m from an object's center to its corner", max_object_radius));
  for (const Light& light : object.lights)
    require_quota(light.range + glm::length(vector_of(light.position)) <= max_light_range,
                  fmt::format("{} m for the reach of a light", max_light_range));
  require_quota(object.data.size() <= max_data, "16 KiB of data in an object");
  const Geometry* const geometry = object.shape.geometry.get();
  std::size_t points = geometry != nullptr ? geometry->points.size() + geometry->triangles.size() / 3 : 0;
  for (std::size_t k = 0; geometry != nullptr && k < geometry->parts.size(); ++k)
    points += 8 + geometry->parts[k].points.size();
  require_quota(points <= max_shape_points, fmt::format("{} points and triangles in a shape", max_shape_points));
  // These let an object move others or itself, so they are for the game to give.
  const auto assembly = [](const Object& own) {
    return std::tuple(own.parent.id, own.interior, own.gravity, own.vehicle != nullptr, own.joints.size(),
                      own.walker_settings.jetpack);
  };
  require_quota(assembly(object) == assembly(old != nullptr ? *old : Object()) &&
                    (!object.vehicle || object.vehicle == old->vehicle),
                "no parents, interiors, joints, jetpacks or vehicles");
  const bool same_speed = old != nullptr && old->motion.velocity == object.motion.velocity;
  require_quota(same_speed || glm::length(object.motion.velocity) <= max_speed, fmt::format("{} m/s", max_speed));
  const bool same_control = old != nullptr && old->control.velocity == object.control.velocity;
  require_quota(same_control || glm::length(object.control.velocity) <= max_speed, fmt::format("{} m/s", max_speed));
}

void Permissions::check_edit_quota(const Account& account, const NewEdit& edit) const {
  const Ground& ground = world_.bodies[edit.body].ground;
  const Holdings& held = holdings_of(account.name);
  if (!std::holds_alternative<Flatten>(edit.request)) {
    if (account.admin) return;
    require_quota(held.stroke_count < world_.rules.max_strokes,
                  fmt::format("{} strokes and clearings", world_.rules.max_strokes));
    return std::visit([&](const auto& own) { check_stroke_quota(ground, own); }, edit.request);
  }
  const auto& flatten = std::get<Flatten>(edit.request);
  const std::vector<Site> sites = checked_sites(ground.shape(), flatten);
  if (account.admin) return;
  require_quota(held.edits.size() - held.stroke_count < world_.rules.max_edits,
                fmt::format("{} edits", world_.rules.max_edits));
  require_quota(flatten.grading.radius + flatten.grading.falloff <= max_edit_radius,
                fmt::format("{} m for the radius and the falloff together", max_edit_radius));
  require_quota(sites.size() <= max_road_points, fmt::format("{} points in a road", max_road_points));
  const Ground natural = ground.without_edits();
  double length = 0.0;
  for (std::size_t k = 0; k < sites.size(); ++k) {
    const double height = ground.height(sites[k]);
    const double wanted = flatten.path[k].height.value_or(height);
    // Edits must not stack past the limit. Where an admin's edit has passed it, a player may build at that height.
    const double natural_height = natural.height(sites[k]);
    const double allowed = std::max(max_edit_depth, std::abs(height - natural_height));
    require_quota(std::abs(wanted - height) <= max_edit_depth && std::abs(wanted - natural_height) <= allowed,
                  fmt::format("{} m above or below the ground", max_edit_depth));
    if (k > 0) length += glm::distance(sites[k - 1].at, sites[k].at);
  }
  require_quota(length <= max_road_length, fmt::format("{} m of road", max_road_length));
}

void Permissions::check_model_quota(const Account& account, std::uint64_t bytes) {
  require_quota(account.admin || bytes <= max_player_model_bytes, "64 MiB of models");
}

const Permissions::Holdings& Permissions::holdings_of(const std::string& owner) const {
  static const Holdings none;
  const auto found = holdings_.find(owner);
  return found == holdings_.end() ? none : found->second;
}

void Permissions::count(const Object& object, bool added) {
  if (object.network.owner.empty()) return;
  Holdings& held = holdings_[object.network.owner];
  set_membership(held.objects, object.id, added);
  if (object.mobility != Mobility::fixed) held.movable_count += added ? 1 : -1;
}

void Permissions::count(const World::BodyEdit& edit, bool added) {
  Holdings& held = holdings_[edit.owner];
  set_membership(held.edits, edit.edit->grading.sequence, added);
  if (edit.edit->kind != EditKind::flatten) held.stroke_count += added ? 1 : -1;
}

}  // namespace stillpoint::engine::server
