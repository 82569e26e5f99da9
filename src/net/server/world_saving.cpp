// A realm and its saved world: loading it, and noticing what is to be written.

#include <sstream>

#include <fmt/format.h>

#include "net/server/authoritative_world.h"
#include "net/server/client_world_file.h"
#include "net/server/file_objects.h"
#include "net/server/sqlite_storage.h"

namespace stillpoint::engine::server {
namespace {

using store::Table;

/// No world file has so many flattens, so a saved edit keeps its number however the file changes.
constexpr std::uint64_t file_edits = 10'000'000;

std::string body_key(std::size_t index) { return fmt::format("body/{}", index); }

/// Sets a flag for as long as it lives.
class Raised {
 public:
  explicit Raised(bool& flag) : flag_(flag), before_(std::exchange(flag, true)) {}
  ~Raised() { flag_ = before_; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;

 private:
  bool& flag_;
  bool before_;
};

template <class Message>
Message parsed(std::string_view bytes) {
  Message message;
  protocol::parse(bytes, message);
  return message;
}

}  // namespace

AuthoritativeWorld::AuthoritativeWorld(World& own_world, Simulation& own_simulation, net::Loop& loop,
                                       const Settings& own_settings)
    : world(own_world),
      simulation(own_simulation),
      settings(own_settings),
      records(settings),
      storage(settings.storage ? settings.storage(loop, records)
                               : std::make_unique<SqliteStorage>(loop, settings, records)),
      tokens(storage->store()),
      library(*storage, world.models),
      elevations(world),
      ground_hash(protocol::hash_text(world.ground_hash())) {
  for (const auto& [id, object] : world.objects.all()) seeds_.push_back(object);
  for (const Object& object : seeds_) simulation.remove(object.id);
  world.last_edit = world.fixed_edits = file_edits;
  if (!world.viewpoints.empty()) simulation.set_time(world.viewpoints.front().time.value_or(world.time));
  world.objects.observer = [this](const Object& object, Objects::Change change) { note(object, change); };
  world.edit_observer = [this](const World::BodyEdit& edit, bool added) { note(edit, added); };
  storage->open(*this);
}

AuthoritativeWorld::~AuthoritativeWorld() {
  world.objects.observer = nullptr;
  world.edit_observer = nullptr;
}

void AuthoritativeWorld::check_ground() const {
  store::Store& store = storage->store();
  const std::optional<std::string> saved = store.read(Table::facts, "ground_hash");
  if (!saved) return;
  if (*saved != ground_hash && !settings.accept_new_ground) {
    throw Error(fmt::format(
        "{} was made for the ground of '{}' ({}), and that of '{}' is {}: serve the world as it was, give another {}, "
        "or go on with --accept-new-ground, which leaves the saved objects where they are",
        storage->name(), store.read(Table::facts, "world_name").value_or(""), *saved, settings.world_name, ground_hash,
        settings.storage ? "--cluster" : "--db"));
  }
  for (std::size_t body = 0; const auto name = store.read(Table::facts, body_key(body)); ++body) {
    const auto found = std::ranges::find(world.bodies, *name, &Body::name);
    if (body >= world.bodies.size() || (found != world.bodies.end() && &*found != &world.bodies[body]))
      throw Error(fmt::format("{} has '{}' as body {}: keep the bodies in their order, and add new ones after them",
                              storage->name(), *name, body + 1));
  }
}

void AuthoritativeWorld::restore(const wire::Thing& thing, bool ghost) {
  const Raised restoring(restoring_);
  Object object = protocol::decode(thing);
  object.network.ghost = ghost && object.mobility != Mobility::fixed;
  if (library.has_model(object.appearance.path))
    object.appearance.model = library.appearance_of(object.appearance.path, object.appearance.scale).model;
  if (world.objects.find(object.id) != nullptr) simulation.remove(object.id);
  simulation.add(std::move(object));
}

void AuthoritativeWorld::restore_row(Table table, const std::string& key, std::optional<std::string_view> value) {
  const auto number = [](std::string_view text) { return std::strtoll(std::string(text).c_str(), nullptr, 10); };
  if (table == Table::objects)
    return value ? restore(parsed<wire::Thing>(*value), false) : reset(protocol::decode_id(key), std::nullopt);
  if (table == Table::edits && value.has_value() != world.edits.contains(number(key))) {
    if (value) return world.restore(protocol::decode(parsed<wire::Edit>(*value), world));
    world.undo(number(key));
  }
  if (table == Table::models && !value) library.forget_model(key);
  if (!value) return;
  if (table == Table::models) library.restore_model(key, *value);
  if (table == Table::places) {
    protocol::Pose pose = protocol::decode(parsed<wire::Pose>(*value));
    check_frame(pose.frame, world.bodies.size());
    places_[key] = pose;
  }
  if (table != Table::facts) return;
  if (key == "time") simulation.set_time(world_time(seconds_of(WorldTime(number(*value)))));
  if (key == "last_edit") world.last_edit = std::max<std::uint64_t>(world.last_edit, number(*value));
}

void AuthoritativeWorld::restore(Table table, std::string_view key, std::optional<std::string_view> value) {
  const Raised restoring(restoring_);
  try {
    restore_row(table, std::string(key), value);
  } catch (const Error& error) {
    throw Error(fmt::format("{} cannot be loaded, at '{}': {}", storage->name(), key, error.what()));
  }
}

std::vector<Storage::Seed> AuthoritativeWorld::describe() {
  std::istringstream text(settings.world_text);
  world_file::Document document(text, settings.world_name);
  world_file = library.add_file(client_world_file(document, elevations.hashes()));
  elevations.shelve(library);
  storage->put(Table::facts, "world_name", settings.world_name);
  storage->put(Table::facts, "ground_hash", ground_hash);
  for (std::size_t body = 0; body < world.bodies.size(); ++body)
    storage->put(Table::facts, body_key(body), world.bodies[body].name);
  return compare_file_objects(*this, document, std::exchange(seeds_, {}));
}

Order AuthoritativeWorld::order_for(const Storage::Seed& seed) {
  Order order{.account = {.admin = true}, .file_parts = seed.parts};
  if (seed.kind == Storage::Seed::Kind::add) *order.request.mutable_add() = saved_form(seed.object);
  if (seed.kind == Storage::Seed::Kind::change) *order.request.mutable_change() = saved_form(seed.object);
  if (seed.kind == Storage::Seed::Kind::remove) order.request.set_remove(text_of(seed.object.id));
  return order;
}

void AuthoritativeWorld::note(const Object& object, Objects::Change change) {
  interest.note(object, change);
  if (!restoring_) storage->note(object, change);
  if (object.network.player) {
    players_ += change == Objects::Change::added ? 1 : change == Objects::Change::removed ? -1 : 0;
    return;
  }
  if (change != Objects::Change::added && change != Objects::Change::removed) return;
  const int step = change == Objects::Change::added ? 1 : -1;
  library.count_use(object.appearance, step);
  if (object.network.owner.empty()) return;
  Holdings& held = holdings_[object.network.owner];
  if (step > 0) {
    held.objects.insert(object.id);
  } else {
    held.objects.erase(object.id);
  }
  if (object.mobility != Mobility::fixed) held.moving += step;
}

void AuthoritativeWorld::note(const World::BodyEdit& edit, bool added) {
  const std::uint64_t id = edit.edit->grading.sequence;
  interest.note(world, edit, added);
  if (added) {
    holdings_[edit.owner].edits.insert(id);
  } else {
    holdings_[edit.owner].edits.erase(id);
  }
  if (restoring_) return;
  wire::Edit message;
  protocol::encode(edit, message);
  storage->put(Table::edits, std::to_string(id), added ? std::optional(message.SerializeAsString()) : std::nullopt);
  storage->put(Table::facts, "last_edit", std::to_string(world.last_edit));
}

wire::Thing AuthoritativeWorld::saved_form(const Object& object) {
  wire::Thing message;
  protocol::encode(object, library.hash_of(object.appearance), message);
  return message;
}

void AuthoritativeWorld::keep_place(const std::string& name, const protocol::Pose& pose) {
  wire::Pose message;
  protocol::encode(places_[name] = pose, message);
  storage->put(Table::places, name, message.SerializeAsString());
}

}  // namespace stillpoint::engine::server
