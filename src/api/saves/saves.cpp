// `World::save` and `World::load`, for a build that has the networking modules, whose messages a saved world holds.

#include "api/world/state.h"
#include "net/storage/saved_world.h"

namespace stillpoint {

void World::save(const std::string& path) const {
  if (!state_->source) throw Error("the world of a client or a server cannot be saved by itself: the server saves it");
  const WorldState::Source& source = *state_->source;
  auto lock = state_->read();
  engine::store::Rows rows = engine::store::saved_rows(state_->world, {state_->given_name, source.name, source.text},
                                                       state_->file_bodies, state_->loaded_rows.get());
  lock.unlock();
  engine::store::write_saved_world(engine::path_from_utf8(path), std::move(rows));
}

World World::load(const std::string& saved, const std::string& file_or_preset, const WorldOptions& options) {
  engine::store::SavedWorld file(engine::path_from_utf8(saved));
  engine::store::WorldOrigin origin =
      file_or_preset.empty() ? file.origin() : engine::store::WorldOrigin{file_or_preset, {}, {}};
  if (origin.text.empty()) origin = {origin.name, source_name(origin.name, options), source_text(origin.name, options)};
  engine::World world = read_source(origin.text, origin.path, options);
  std::vector<engine::Body> bodies = world.bodies;
  std::shared_ptr<const engine::store::LoadedRows> rows = file.restore(world, origin, options.accept_new_ground);
  World loaded = world_from(std::move(world), std::move(bodies), {origin.path, origin.text, options.step_rate},
                            origin.name, options);
  loaded.state_->loaded_rows = std::move(rows);
  return loaded;
}

std::vector<LoadedRow> list_rows(const engine::store::LoadedRows* loaded) {
  std::vector<LoadedRow> rows;
  if (loaded == nullptr) return rows;
  for (const auto& [name, value] : loaded->rows)
    rows.push_back({static_cast<std::uint8_t>(name.first), name.second, value.value_or("")});
  return rows;
}

std::shared_ptr<const engine::store::LoadedRows> adopt_rows(const std::vector<LoadedRow>& rows, engine::World& world) {
  if (rows.empty()) return nullptr;
  auto loaded = std::make_shared<engine::store::LoadedRows>();
  for (const auto& [table, key, value] : rows) loaded->rows[{static_cast<engine::store::Table>(table), key}] = value;
  loaded->keep_models(world.models);
  return loaded;
}

}  // namespace stillpoint
