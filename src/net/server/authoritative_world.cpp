// Requests to change the world: who may, how much, and how each is taken back if it cannot be saved.

#include "net/server/authoritative_world.h"

#include <fmt/format.h>

#include "net/server/file_objects.h"
#include "net/server/json_entries.h"

namespace stillpoint::engine::server {
namespace {

// What a player may make. No one else is held to these.
constexpr double max_reach = 100.0;
constexpr double max_speed = 1000.0;
constexpr std::size_t max_data = 16384;
constexpr std::size_t max_moving = 32;
constexpr double max_edit_reach = 200.0;
constexpr double max_edit_depth = 100.0;
constexpr double max_road = 2000.0;
constexpr std::size_t max_road_points = 64;

void hold_to(bool within, std::string_view limit) {
  if (!within) throw HttpError(403, fmt::format("that is past a player's quota of {}: ask an admin", limit));
}

void check_owner(const Account& account, const std::string& owner) {
  if (!account.admin && owner != account.name)
    throw HttpError(403, "that is not yours: only its owner or an admin may change it");
}

}  // namespace

void AuthoritativeWorld::check_pace(const Account& account) {
  if (!account.admin && !holdings_[account.name].pace.take(1.0))
    throw HttpError(429, "that is past a player's limit of 20 changes a second: slow down");
}

void AuthoritativeWorld::check_quota(const Account& account, const Object& object, const Object* old) {
  if (account.admin) return;
  const Holdings& held = holdings_[account.name];
  hold_to(old != nullptr || held.objects.size() < world.rules.max_objects,
          fmt::format("{} objects", world.rules.max_objects));
  const bool sets_off = object.mobility != Mobility::fixed && (old == nullptr || old->mobility == Mobility::fixed);
  hold_to(!sets_off || held.moving < max_moving, fmt::format("{} objects that can move", max_moving));
  hold_to(object.bounding_radius() <= max_reach, fmt::format("{} m from an object's center to its corner", max_reach));
  hold_to(object.data.size() <= max_data, "16 KiB of data in an object");
  const bool same_speed = old != nullptr && old->motion.velocity == object.motion.velocity;
  hold_to(same_speed || glm::length(object.motion.velocity) <= max_speed, fmt::format("{} m/s", max_speed));
  const bool same_control = old != nullptr && old->control.velocity == object.control.velocity;
  hold_to(same_control || glm::length(object.control.velocity) <= max_speed, fmt::format("{} m/s", max_speed));
}

const Object& AuthoritativeWorld::owned_by(const Account& account, const ObjectId& id) const {
  const Object& object = world.objects.at(id);
  if (object.network.player) throw HttpError(403, "that is a player, which only its own client moves");
  check_owner(account, object.network.owner);
  return object;
}

void AuthoritativeWorld::reset(const ObjectId& id, const std::optional<Object>& object) {
  if (world.objects.find(id) != nullptr) simulation.remove(id);
  if (object) simulation.add(*object);
}

Object AuthoritativeWorld::amended(Object object, const wire::Thing& thing) const {
  protocol::amend(object, thing);
  ObjectAppearance& look = object.appearance;
  if (look.path.empty()) return object;
  const ObjectAppearance known = library.appearance_of(look.path, look.scale);
  std::tie(look.path, look.model) = std::tie(known.path, known.model);
  if (thing.has_model() && !thing.has_form() && object.mobility <= Mobility::dynamic) fit_to_model(object);
  return object;
}

Object AuthoritativeWorld::new_object(const wire::Thing& thing) const {
  Object object = amended({}, thing);
  object.control = protocol::decode_control(thing);
  return object;
}

void AuthoritativeWorld::submit(const Order& order, const Done& done) {
  check_pace(order.account);
  storage->submit(order, done);
}

AuthoritativeWorld::Change AuthoritativeWorld::carry_out(const Order& order) {
  const auto& [account, request, patch, file_parts] = order;
  switch (request.kind_case()) {
    case wire::Request::kAdd:
      if (!request.add().has_pose()) throw Error("the object has no pose");
      return add(account, new_object(request.add()));
    case wire::Request::kChange: {
      const Object& old = owned_by(account, protocol::decode_id(request.change().id()));
      if (file_parts != 0)
        return change(account, old, with_file_changes(old, new_object(request.change()), file_parts));
      return change(account, old,
                    patch.empty() ? amended(old, request.change()) : patched(old, parse_json(patch), world, library));
    }
    case wire::Request::kRemove: {
      const Object old = owned_by(account, protocol::decode_id(request.remove()));
      reset(old.id, std::nullopt);
      return {{.object = old.id}, [this, old] { reset(old.id, old); }};
    }
    case wire::Request::kFlatten:
      return flatten(account, request.flatten().body(), protocol::decode(request.flatten(), world));
    case wire::Request::kUndo:
      return undo(account, request.undo());
    default:
      throw Error("the request is of no kind that this version knows");
  }
}

AuthoritativeWorld::Change AuthoritativeWorld::add(const Account& account, Object object) {
  check_object(object, world.bodies.size());
  check_quota(account, object, nullptr);
  object.network.owner = account.name;
  const ObjectId id = simulation.add(std::move(object));
  return {{.object = id}, [this, id] { reset(id, std::nullopt); }};
}

AuthoritativeWorld::Change AuthoritativeWorld::change(const Account& account, const Object& old, Object object) {
  check_object(object, world.bodies.size());
  check_quota(account, object, &old);
  Change made{{.object = old.id, .changed = object}, [this, old] { reset(old.id, old); }};
  reset(object.id, object);
  return made;
}

AuthoritativeWorld::Change AuthoritativeWorld::flatten(const Account& account, std::size_t body, Flatten flatten) {
  const Ground& ground = world.bodies[body].ground;
  const std::vector<Site> sites = checked_sites(ground.shape(), flatten);
  if (!account.admin) {
    hold_to(holdings_[account.name].edits.size() < world.rules.max_edits,
            fmt::format("{} edits", world.rules.max_edits));
    hold_to(flatten.grading.radius + flatten.grading.falloff <= max_edit_reach,
            fmt::format("{} m for the radius and the falloff together", max_edit_reach));
    hold_to(sites.size() <= max_road_points, fmt::format("{} points in a road", max_road_points));
    const Ground natural = ground.without_edits();
    double length = 0.0;
    for (std::size_t k = 0; k < sites.size(); ++k) {
      const double height = ground.height(sites[k]);
      const double wanted = flatten.path[k].height.value_or(height);
      // Edits must not stack past the limit. Where an admin's edit has passed it, a player may build at that height.
      const double natural_height = natural.height(sites[k]);
      const double allowed = std::max(max_edit_depth, std::abs(height - natural_height));
      hold_to(std::abs(wanted - height) <= max_edit_depth && std::abs(wanted - natural_height) <= allowed,
              fmt::format("{} m above or below the ground", max_edit_depth));
      if (k > 0) length += glm::distance(sites[k - 1].at, sites[k].at);
    }
    hold_to(length <= max_road, fmt::format("{} m of road", max_road));
  }
  const std::uint64_t edit = world.flatten(body, std::move(flatten), account.name);
  records.log(Records::Level::info, "edit_made", {{"by", account.name}, {"edit", std::to_string(edit)}});
  return {{.edit = edit}, [this, edit] {
            if (world.edits.contains(edit)) world.undo(edit);
          }};
}

AuthoritativeWorld::Change AuthoritativeWorld::undo(const Account& account, std::uint64_t edit) {
  const auto found = world.edits.find(edit);
  if (found == world.edits.end() || edit <= world.fixed_edits) throw NotFound(fmt::format("there is no edit {}", edit));
  check_owner(account, found->second.owner);
  std::function<void()> take_back = [this, old = found->second] { world.restore(old); };
  world.undo(edit);
  records.log(Records::Level::info, "edit_undone", {{"by", account.name}, {"edit", std::to_string(edit)}});
  return {{.edit = edit}, std::move(take_back)};
}

void AuthoritativeWorld::add_model(const Account& account, const std::string& hash, const protocol::PackedModel& packed,
                                   const Done& done) {
  check_pace(account);
  if (library.has_model(hash)) return storage->await(store::Table::models, [] {}, done);
  hold_to(account.admin || library.bytes_of(account.name) + packed.bytes.size() <= max_player_model_bytes,
          "64 MiB of models");
  library.add_model(hash, packed, account.name);
  storage->await(store::Table::models, [this, hash] { library.remove_model(hash); }, done);
}

void AuthoritativeWorld::remove_model(const Account& account, const std::string& hash, const Done& done) {
  check_pace(account);
  if (!library.has_model(hash)) throw NotFound("there is no such model");
  check_owner(account, library.models().at(hash).owner);
  if (library.is_in_use(hash))
    throw HttpError(409, "an object, the world file or the game uses that model: remove what uses it first");
  library.remove_model(hash);
  storage->await(store::Table::models, [this, hash] { library.reinstate_model(hash); }, done);
}

std::set<ObjectId> AuthoritativeWorld::objects_of(const std::string& owner) const {
  const auto held = holdings_.find(owner);
  return held == holdings_.end() ? std::set<ObjectId>() : held->second.objects;
}

std::set<std::uint64_t> AuthoritativeWorld::edits_of(const std::string& owner) const {
  const auto held = holdings_.find(owner);
  return held == holdings_.end() ? std::set<std::uint64_t>() : held->second.edits;
}

}  // namespace stillpoint::engine::server
