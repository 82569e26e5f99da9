// A realm and its saved world: loading it, and noticing what is to be written.

#include <fmt/core.h>

#include "server/realm.h"

namespace stillpoint::engine::server {
namespace {

using store::Table;

/// No world file has so many flattens, so a saved edit keeps its number however the file changes.
constexpr std::uint64_t file_edits = 10'000'000;

ObjectIndex::Entry ball_around(const Edit& edit) {
  const Position& center = edit.nodes[edit.nodes.size() / 2].center;
  double reach = 0.0;
  for (const Edit::Node& node : edit.nodes) reach = std::max(reach, glm::length(node.center - center));
  return {{0, edit.grading.sequence}, center, reach + edit.grading.radius + edit.grading.falloff};
}

std::string body_key(std::size_t index) { return fmt::format("body/{}", index); }

}  // namespace

Realm::Realm(World& own_world, Simulation& own_simulation, net::Loop& loop, const Settings& own_settings)
    : world(own_world),
      simulation(own_simulation),
      settings(own_settings),
      records(settings),
      claim(settings.database),
      store(settings.database, true),
      tokens(store),
      ledger(loop, settings, records, [this](store::Rows& rows) { collect(rows); }),
      library(store, ledger, world.models),
      elevations(world),
      ground_hash(protocol::hash_text(world.ground_hash())) {
  check_ground();
  std::vector<Object> seeds;
  for (const auto& [id, object] : world.objects.all()) seeds.push_back(object);
  for (const Object& object : seeds) simulation.remove(object.id);
  world.last_edit = world.fixed_edits = file_edits;
  world.objects.observer = [this](const Object& object, Objects::Change change) { note(object, change); };
  world.edit_observer = [this](const World::BodyEdit& edit, bool added) { note(edit, added); };
  load();
  loading_ = false;
  seed(std::move(seeds));

  world_file = library.add_file(settings.world_text);
  elevations.shelve(library);
  ledger.put(Table::facts, "world_file", world_file);
  ledger.put(Table::facts, "world_name", settings.world_name);
  ledger.put(Table::facts, "ground_hash", ground_hash);
  for (std::size_t body = 0; body < world.bodies.size(); ++body)
    ledger.put(Table::facts, body_key(body), world.bodies[body].name);
  ledger.flush();
}

Realm::~Realm() {
  world.objects.observer = nullptr;
  world.edit_observer = nullptr;
}

void Realm::check_ground() {
  const std::optional<std::string> saved = store.read(Table::facts, "ground_hash");
  if (!saved) return;
  const std::string file = settings.database.string();
  if (*saved != ground_hash && !settings.accept_new_ground) {
    throw Error(fmt::format(
        "'{}' was made for the ground of '{}' ({}), and that of '{}' is {}: serve the world as it was, give another "
        "--db, "
        "or go on with --accept-new-ground, which leaves the saved objects where they are",
        file, store.read(Table::facts, "world_name").value_or(""), *saved, settings.world_name, ground_hash));
  }
  for (std::size_t body = 0; const auto name = store.read(Table::facts, body_key(body)); ++body) {
    const auto found = std::ranges::find(world.bodies, *name, &Body::name);
    if (body >= world.bodies.size() || (found != world.bodies.end() && &*found != &world.bodies[body]))
      throw Error(fmt::format("'{}' has '{}' as body {}: keep the bodies in their order, and add new ones after them",
                              file, *name, body + 1));
  }
}

void Realm::load() {
  const auto each = [&](Table table, auto message, const auto& take) {
    store.read_all(table, [&](std::string_view key, std::string_view bytes) {
      try {
        protocol::parse(bytes, message);
        take(key, message);
      } catch (const Error& error) {
        throw Error(fmt::format("'{}' cannot be loaded, at '{}': {}", settings.database.string(), key, error.what()));
      }
    });
  };
  const auto number = [&](std::string_view key, std::int64_t absent) {
    const std::optional<std::string> text = store.read(Table::facts, key);
    return text ? std::strtoll(text->c_str(), nullptr, 10) : absent;
  };
  const WorldTime start = world.viewpoints.empty() ? world.time : world.viewpoints.front().time.value_or(world.time);
  simulation.set_time(world_time(seconds_of(WorldTime(number("time", start.count())))));
  world.last_edit = number("last_edit", file_edits);
  each(Table::edits, wire::Edit(),
       [&](auto /*key*/, const wire::Edit& edit) { world.restore(protocol::decode(edit, world)); });
  each(Table::objects, wire::Thing(), [&](auto /*key*/, const wire::Thing& thing) {
    Object object = protocol::decode(thing);
    if (library.has_model(object.look.path))
      object.look.model = library.look_of(object.look.path, object.look.scale).model;
    simulation.add(std::move(object));
  });
  each(Table::places, wire::Pose(), [&](std::string_view name, const wire::Pose& message) {
    protocol::Pose& pose = places_[std::string(name)] = protocol::decode(message);
    check_frame(pose.frame, world.bodies.size());
  });
}

/// Each of the file's objects is added once in a saved world's life, so that one which was moved or removed stays so.
void Realm::seed(std::vector<Object> objects) {
  std::map<std::string, int> counts;
  for (Object& object : objects) {
    // So that requests may name the file's models.
    library.hash_of(object.look);
    const std::string key = fmt::format("{}/{}", object.name, ++counts[object.name]);
    if (store.read(Table::seeds, key)) continue;
    object.id = {};
    ledger.put(Table::seeds, key, text_of(simulation.add(std::move(object))));
  }
}

void Realm::note(const Object& object, Objects::Change change) {
  interest.note(object, change);
  if (object.player) return;
  if (!loading_) (change == Objects::Change::moved ? moved_ : changed_).insert(object.id);
  if (object.owner.empty() || (change != Objects::Change::added && change != Objects::Change::removed)) return;
  Holdings& held = holdings_[object.owner];
  const int step = change == Objects::Change::added ? 1 : -1;
  held.objects += step;
  if (object.mobility != Mobility::fixed) held.moving += step;
}

void Realm::note(const World::BodyEdit& edit, bool added) {
  const std::uint64_t id = edit.edit->grading.sequence;
  ObjectIndex& index = interest.edits[edit.body];
  added ? index.insert(ball_around(*edit.edit)) : index.erase(ball_around(*edit.edit));
  if (!added) interest.undone.push_back(id);
  interest.edited |= added;
  holdings_[edit.owner].edits += added ? 1 : -1;
  if (loading_) return;
  wire::Edit message;
  protocol::encode(edit, message);
  ledger.put(Table::edits, std::to_string(id), added ? std::optional(message.SerializeAsString()) : std::nullopt);
  ledger.put(Table::facts, "last_edit", std::to_string(world.last_edit));
}

void Realm::collect(store::Rows& rows) {
  wire::Thing message;
  for (const ObjectId& id : std::exchange(changed_, {})) {
    std::optional<std::string> value;
    if (const Object* const object = world.objects.find(id)) {
      message.Clear();
      protocol::encode(*object, library.hash_of(object->look), message);
      value = message.SerializeAsString();
    }
    rows[{Table::objects, text_of(id)}] = std::move(value);
  }
}

void Realm::keep_place(const std::string& name, const protocol::Pose& pose) {
  wire::Pose message;
  protocol::encode(places_[name] = pose, message);
  ledger.put(Table::places, name, message.SerializeAsString());
}

void Realm::save(bool all) {
  if (all) {
    changed_.merge(std::exchange(moved_, {}));
    ledger.put(Table::facts, "time", std::to_string(world.time.count()));
  }
  if (all || !changed_.empty() || std::exchange(saved_edits_, world.edit_changes) != world.edit_changes ||
      !ledger.failure().empty())
    ledger.save();
}

}  // namespace stillpoint::engine::server
