#include "net/storage/saved_world.h"

#include <sstream>

#include <fmt/ranges.h>

#include "base/errors.h"
#include "net/storage/file_objects.h"
#include "net/transport/crypto.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::store {
namespace {

/// A world with no server numbers its edits on from the file's. They are saved with this fact's number added.
constexpr std::string_view edit_shift_fact = "edit_shift";
/// This and a model's hash make the key of the fact that has the model's path.
constexpr std::string_view model_path_fact = "model_path/";

std::string body_fact(std::size_t index) { return fmt::format("body/{}", index); }

/// Collects the rows that are put, without writing them.
struct RowCollector final : RowWriter {
  explicit RowCollector(Store& readable) : source(readable) {}

  Store& store() override { return source; }
  void put(Table table, std::string key, std::optional<std::string> value) override {
    rows[{table, std::move(key)}] = std::move(value);
  }

  Store& source;
  Rows rows;
};

std::int64_t number_in(const std::optional<std::string>& text) {
  return std::strtoll(text.value_or("").c_str(), nullptr, 10);
}

void ignore_report(bool /*is_warning*/, std::string_view /*event*/, const std::string& /*name*/, const ObjectId& /*id*/,
                   std::string_view /*reason*/) {}

void put_edits(const World& world, const std::vector<Body>& file_bodies, RowCollector& saved) {
  std::uint64_t file_edits = 0;
  for (const Body& body : file_bodies) file_edits = std::max(file_edits, body.ground.last_sequence());
  std::vector<std::uint64_t> undone;
  for (std::uint64_t number = 1; number <= file_edits; ++number) {
    if (!world.edits.contains(number)) undone.push_back(number);
  }
  if (!undone.empty())
    saved.put(Table::facts, std::string(undone_edits_fact), fmt::format("{}", fmt::join(undone, " ")));
  const auto first = world.edits.upper_bound(file_edits);
  const std::uint64_t shift = (first != world.edits.end() ? first->first : world.last_edit + 1) <= reserved_file_edits
                                  ? reserved_file_edits
                                  : 0;
  for (auto edit = first; edit != world.edits.end(); ++edit) {
    wire::Edit message;
    protocol::encode(edit->second, message);
    message.set_id(edit->first + shift);
    saved.put(Table::edits, std::to_string(message.id()), message.SerializeAsString());
  }
  saved.put(Table::facts, std::string(edit_shift_fact), std::to_string(shift));
  saved.put(Table::facts, "last_edit", std::to_string(world.last_edit + shift));
}

void restore_edits(Store& store, World& world, bool has_same_ground) {
  std::map<std::uint64_t, wire::Edit> messages;
  store.read_all(Table::edits, [&](std::string_view /*key*/, std::string_view value) {
    auto message = protocol::parsed<wire::Edit>(value);
    messages[message.id()] = std::move(message);
  });
  const auto last = static_cast<std::uint64_t>(number_in(store.read(Table::facts, "last_edit")));
  auto shift = static_cast<std::uint64_t>(number_in(store.read(Table::facts, edit_shift_fact)));
  // If the file has gained edits that took their numbers, the saved edits keep their shifted ones.
  if ((messages.empty() ? last + 1 : messages.begin()->first) <= world.last_edit + shift) shift = 0;
  std::istringstream undone(has_same_ground ? store.read(Table::facts, undone_edits_fact).value_or("") : "");
  for (std::uint64_t number = 0; undone >> number;) world.undo(number);
  for (auto& [number, message] : messages) {
    message.set_id(number - shift);
    world.restore(protocol::decode(message, world));
  }
  world.last_edit = std::max(world.last_edit, last - shift);
}

/// Returns the path of each saved model that the world can read from a file, by its hash.
std::map<std::string, std::string> model_paths(Store& store, const AssetStore& assets, Models& models) {
  std::map<std::string, std::string> paths;
  for (const auto& [path, hash] : assets.paths()) paths[hash] = path;
  for (const auto& [hash, entry] : assets.models()) {
    const std::optional<std::string> path = store.read(Table::facts, std::string(model_path_fact) + hash);
    try {
      if (path && models.model_of(*path)) paths.emplace(hash, *path);
    } catch (const Error&) {
      // The saved copy of the model takes the file's place.
      continue;
    }
  }
  return paths;
}

void apply_seed(SeedChange seed, World& world, RowCollector& kept) {
  ObjectId id = seed.object.id;
  if (seed.kind == SeedChange::Kind::add) id = world.objects.add(std::move(seed.object)).id;
  if (seed.kind == SeedChange::Kind::remove) world.objects.remove(id);
  if (seed.kind == SeedChange::Kind::change) {
    Object changed = with_file_changes(world.objects.at(id), seed.object, seed.parts);
    check_object(changed, world.bodies.size());
    world.objects.replace(std::move(changed));
  }
  kept.put(Table::seeds, seed.key,
           seed.kind == SeedChange::Kind::remove ? std::nullopt : std::optional(text_of(id) + seed.record));
}

}  // namespace

bool names_same_file(const std::string& first, const std::string& second) {
  const auto bare = [](const std::filesystem::path& path) {
    return path.extension() == ".toml" ? path.stem() : path.filename();
  };
  return bare(path_from_utf8(first)) == bare(path_from_utf8(second));
}

void put_world_facts(RowWriter& storage, const World& world, const std::string& name, const std::string& ground_hash) {
  storage.put(Table::facts, "world_name", name);
  storage.put(Table::facts, "ground_hash", ground_hash);
  for (std::size_t body = 0; body < world.bodies.size(); ++body)
    storage.put(Table::facts, body_fact(body), world.bodies[body].name);
}

void check_body_order(Store& store, const World& world, const std::string& name) {
  for (std::size_t body = 0; const auto saved = store.read(Table::facts, body_fact(body)); ++body) {
    const auto found = std::ranges::find(world.bodies, *saved, &Body::name);
    if (body >= world.bodies.size() || (found != world.bodies.end() && &*found != &world.bodies[body]))
      throw_error("{} has '{}' as body {}: keep the bodies in their order, and add new ones after them", name, *saved,
                  body + 1);
  }
}

void LoadedRows::keep_models(Models& models) const {
  if (std::ranges::none_of(rows, [](const auto& row) { return row.first.first == Table::models; })) return;
  Store store;
  store.write(rows);
  RowCollector unused(store);
  AssetStore assets(unused, models);
  for (const auto& [name, value] : rows) {
    if (name.first != Table::models || !value) continue;
    assets.restore_model(name.second, *value);
    models.keep(name.second, assets.decoded(name.second));
  }
}

bool LoadedRows::has_seed(const ObjectId& id) const {
  return std::ranges::any_of(rows, [text = text_of(id)](const auto& row) {
    return row.first.first == Table::seeds && row.second.value_or("").starts_with(text);
  });
}

Rows saved_rows(const World& world, const WorldOrigin& origin, const std::vector<Body>& file_bodies,
                const LoadedRows* loaded) {
  Store nothing;
  RowCollector saved(nothing);
  if (loaded != nullptr) saved.rows = loaded->rows;
  Models models = world.models;
  AssetStore assets(saved, models);
  const World file{.bodies = file_bodies};
  put_world_facts(saved, world, origin.name, protocol::hash_text(file.ground_hash()));
  saved.put(Table::facts, std::string(world_path_fact), origin.path);
  saved.put(Table::facts, std::string(world_text_fact), origin.text);
  saved.put(Table::facts, "time", std::to_string(world.time.count()));
  put_edits(world, file_bodies, saved);
  if (std::ranges::none_of(saved.rows, [](const auto& row) { return row.first.first == Table::seeds; })) {
    // Against an empty store, each of the file's entries is new, and comes with the record that a later start compares.
    std::istringstream text(origin.text);
    world_file::Document document(text, origin.path);
    const std::vector<Object> objects = read_file_objects(document, file_bodies, models);
    const std::vector<SeedChange> seeds =
        compare_file_objects({file, saved, assets, ignore_report}, false, document, objects);
    for (std::size_t k = 0; k < seeds.size(); ++k)
      saved.put(Table::seeds, seeds[k].key, text_of(objects[k].id) + seeds[k].record);
  }
  for (const auto& [id, object] : world.objects.all()) {
    if (object.appearance.model && assets.hash_of(object.appearance).empty())
      throw_error("the model '{}' can no longer be read, so the world cannot be saved: put its file back",
                  object.appearance.path);
    saved.put(Table::objects, text_of(id), assets.encode(object).SerializeAsString());
  }
  for (const auto& [path, hash] : assets.paths()) saved.put(Table::facts, std::string(model_path_fact) + hash, path);
  return std::move(saved.rows);
}

void write_saved_world(const std::filesystem::path& path, Rows rows) {
  std::error_code ignored;
  // Only a file that a server has used has a lock beside it, and saving must not leave one behind.
  const std::filesystem::path lock_file = std::filesystem::weakly_canonical(path, ignored) += "-lock";
  std::optional<ServerLock> lock;
  if (std::filesystem::exists(lock_file, ignored)) lock.emplace(path);
  Store store(path, true);
  const bool has_same_ground = store.read(Table::facts, "ground_hash") == rows.at({Table::facts, "ground_hash"});
  for (std::size_t number = 0; number < table_names.size(); ++number) {
    const auto table = static_cast<Table>(number);
    if (table == Table::tokens || (table == Table::places && has_same_ground)) continue;
    store.read_all(table, [&](std::string_view key, std::string_view value) {
      const auto [row, is_gone] = rows.try_emplace({table, std::string(key)});
      if (!is_gone && row->second == value) rows.erase(row);
    });
  }
  store.write(rows);
}

SavedWorld::SavedWorld(const std::filesystem::path& path) : name_("'" + utf8(path) + "'"), store_(path, false) {
  // The transaction is never committed. It only keeps all reads on one state.
  store_.database().run_script("BEGIN");
  if (!store_.read(Table::facts, "ground_hash")) throw_error("{} has no world in it yet: save one there first", name_);
}

WorldOrigin SavedWorld::origin() {
  const std::string name = store_.read(Table::facts, "world_name").value_or("");
  const std::optional<std::string> text = store_.read(Table::facts, world_text_fact);
  const std::string path = store_.read(Table::facts, world_path_fact).value_or(name);
  return {text ? name : path, path, text.value_or("")};
}

std::shared_ptr<const LoadedRows> SavedWorld::restore(World& world, const WorldOrigin& origin, bool accept_new_ground) {
  const std::string saved_hash = store_.read(Table::facts, "ground_hash").value_or("");
  const std::string saved_name = store_.read(Table::facts, "world_name").value_or("");
  const bool has_same_ground = saved_hash == protocol::hash_text(world.ground_hash());
  if (!has_same_ground && !accept_new_ground) {
    throw_error(
        "{} was made for the ground of '{}' ({}), and that of '{}' is {}: load it with the world as it was, or accept "
        "the new ground, which leaves the saved objects where they are",
        name_, saved_name, saved_hash, origin.name, protocol::hash_text(world.ground_hash()));
  }
  check_body_order(store_, world, name_);

  RowCollector kept(store_);
  AssetStore assets(kept, world.models);
  std::vector<Object> file_objects;
  for (const auto& [id, object] : world.objects.all()) file_objects.push_back(object);
  for (const Object& object : file_objects) world.objects.remove(object.id);
  try {
    world.time = world_time(seconds_of(WorldTime(number_in(store_.read(Table::facts, "time")))));
    restore_edits(store_, world, has_same_ground);
    store_.read_all(Table::models, [&](std::string_view key, std::string_view value) {
      assets.restore_model(std::string(key), value);
    });
    store_.read_all(Table::seeds, [&](std::string_view key, std::string_view value) {
      kept.put(Table::seeds, std::string(key), std::string(value));
    });
    store_.read_all(Table::facts, [&](std::string_view key, std::string_view value) {
      if (key.starts_with(team_prefix)) kept.put(Table::facts, std::string(key), std::string(value));
    });
    for (const Object& object : file_objects) assets.hash_of(object.appearance);
    const std::map<std::string, std::string> paths = model_paths(store_, assets, world.models);
    for (const auto& [hash, entry] : assets.models()) {
      if (paths.contains(hash)) continue;
      assets.reinstate_model(hash);
      world.models.keep(hash, assets.decoded(hash));
    }
    store_.read_all(Table::objects, [&](std::string_view /*key*/, std::string_view value) {
      Object object = protocol::decode(protocol::parsed<wire::Thing>(value));
      ObjectAppearance& look = object.appearance;
      if (const auto path = paths.find(look.path); path != paths.end()) look.path = path->second;
      if (!look.path.empty() && (assets.has_model(look.path) || !net::is_sha256(look.path)))
        look.model = world.models.model_of(look.path);
      const Motion motion = object.motion;
      check_object(object, world.bodies.size());
      // The check normalizes the rotation again, which may change its last bit.
      object.motion = motion;
      world.objects.add(std::move(object));
    });
    std::istringstream text(origin.text);
    world_file::Document document(text, origin.path);
    const bool same_file = has_same_ground && names_same_file(saved_name, origin.name);
    for (SeedChange& seed :
         compare_file_objects({world, kept, assets, ignore_report}, same_file, document, std::move(file_objects)))
      apply_seed(std::move(seed), world, kept);
  } catch (const Error& error) {
    throw_error("{} cannot be loaded: {}", name_, error.what());
  }

  world.clear_scatter_under_objects();
  std::erase_if(kept.rows, [](const auto& row) { return !row.second; });
  return std::make_shared<LoadedRows>(LoadedRows{std::move(kept.rows)});
}

}  // namespace stillpoint::engine::store
