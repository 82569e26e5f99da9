// The functions of `World` for opening a world, and for its bodies and edits.

#include <sstream>

#include "api/ground/streaming.h"
#include "api/world/state.h"
#include "base/checks.h"
#include "base/errors.h"
#include "base/paths.h"
#include "base/space/attitude.h"
#include "ground/file/presets.h"
#include "stillpoint/colliders.h"
#include "stillpoint/scenery.h"
#include "world/file/world_file.h"

namespace stillpoint {
namespace {

std::function<Ground()> latest_ground(const World& world, int body) {
  return [world, body] { return world.ground(body); };
}

Stroke add_edit(WorldState& state, int body, engine::EditRequest request) {
  const std::size_t index = state.checked(body);
  const auto lock = state.write();
  GroundState::of(state.snapshot()->grounds[index])->require_edits_for(request);
  return state.world.edit(index, std::move(request));
}

}  // namespace

WorldState::WorldState(engine::World opened, int step_rate, const QueryOptions& queries)
    : world(std::move(opened)),
      simulation(world, step_rate),
      workers(apply_options(queries, world.bodies.front().ground)) {
  publish_edits();
}

void WorldState::publish_edits() {
  const bool same_check = latest && edit_check == latest->edit_check;
  if (std::exchange(published, world.edit_changes) == world.edit_changes && same_check) return;
  const auto next = std::make_shared<Snapshot>(Snapshot{.edit_check = edit_check});
  for (std::size_t index = 0; index < world.bodies.size(); ++index) {
    const engine::Body& body = world.bodies[index];
    const bool unchanged = same_check && GroundState::of(latest->grounds[index])->drawn.is(body.ground);
    next->grounds.push_back(unchanged ? latest->grounds[index] : GroundState::handle(body, index, workers, edit_check));
    next->bodies.push_back(GroundState::of(next->grounds.back())->body);
  }
  const std::scoped_lock lock(snapshot_mutex);
  latest = next;
}

std::size_t WorldState::checked(int body) const { return engine::check_body(body, world.bodies.size()); }

engine::Frame WorldState::checked(Frame frame) const {
  engine::Frame converted = to_engine(frame);
  engine::check_frame(converted, world.bodies.size());
  return converted;
}

std::string source_text(const std::string& file_or_preset, const WorldOptions& options) {
  if (!options.read_file) return engine::world_text(file_or_preset);
  std::optional<std::string> bytes = options.read_file(file_or_preset);
  return bytes ? std::move(*bytes) : std::string(engine::preset_text(file_or_preset));
}

World World::open(const std::string& file_or_preset, const WorldOptions& options) {
  return from_memory(source_text(file_or_preset, options), file_or_preset, options);
}

engine::World read_source(std::string_view text, const std::string& name, const WorldOptions& options) {
  std::istringstream stream{std::string(text)};
  const auto read_from_host = [read_file = options.read_file](const std::filesystem::path& path) {
    if (std::optional<std::string> file = read_file(engine::utf8(path))) return std::move(*file);
    engine::throw_error("cannot read '{}': the host has no such file", engine::utf8(path));
  };
  return options.read_file ? engine::read_hosted_world(stream, name, read_from_host) : engine::read_world(stream, name);
}

std::string source_name(const std::string& name, const WorldOptions& options) {
  std::error_code no_folder;
  const std::filesystem::path folder = options.read_file ? "" : std::filesystem::current_path(no_folder);
  return engine::utf8(folder / engine::path_from_utf8(name));
}

World world_from(engine::World world, std::vector<engine::Body> file_bodies, WorldState::Source source,
                 std::string given_name, const WorldOptions& options) {
  const auto state = std::make_shared<WorldState>(std::move(world), source.step_rate, options.queries);
  state->source = std::move(source);
  state->given_name = std::move(given_name);
  state->file_bodies = std::move(file_bodies);
  return WorldState::handle(state);
}

World World::from_memory(std::string_view bytes, const std::string& name, const WorldOptions& options) {
  engine::World world = read_source(bytes, name, options);
  std::vector<engine::Body> bodies = world.bodies;
  return world_from(std::move(world), std::move(bodies),
                    {source_name(name, options), std::string(bytes), options.step_rate}, name, options);
}

View::View(const World& world, const ViewOptions& options) : View(options, latest_ground(world, options.body), {}) {}

Scenery::Scenery(const World& world, const SceneryOptions& options)
    : Scenery(options, latest_ground(world, options.body), {}) {}

ColliderPager::ColliderPager(const World& world, const ColliderOptions& options)
    : ColliderPager(options, latest_ground(world, options.body)) {}

std::vector<std::string> World::warnings() const {
  const auto lock = state_->read();
  return state_->world.models.warnings();
}

int World::body_count() const { return static_cast<int>(state_->world.bodies.size()); }

int World::find_body(std::string_view name) const { return static_cast<int>(state_->world.find_body(name)); }

BodyInfo World::body(int index) const { return ground(index).body(); }

Ground World::ground(int body) const { return state_->snapshot()->grounds[state_->checked(body)]; }

Vec3 World::sun(int body) const {
  const auto lock = state_->read();
  return to_public(state_->world.ephemeris().sun({static_cast<int>(state_->checked(body)), true}, {}));
}

Motion World::viewpoint(std::string_view name) const {
  const engine::Viewpoint& viewpoint = state_->world.find_viewpoint(name);
  const auto body = static_cast<int>(viewpoint.body);
  return {{body, true},
          to_public(viewpoint.place.position),
          ground(body).rotation(viewpoint.place.where, viewpoint.attitude)};
}

Motion World::convert(const Motion& motion, Frame to) const {
  const engine::Motion converted = checked_motion(motion);
  const auto lock = state_->read();
  return to_public(state_->checked(to),
                   state_->world.ephemeris().convert(converted, state_->checked(motion.frame), state_->checked(to)));
}

EditId World::flatten(const Flatten& flatten) { return add_edit(*state_, flatten.body, to_engine(flatten)).edit; }

Stroke World::brush(const Brush& brush) { return add_edit(*state_, brush.body, to_engine(brush)); }

EditId World::clear(const Clearing& clearing) { return add_edit(*state_, clearing.body, to_engine(clearing)).edit; }

void World::undo(EditId edit) {
  const auto lock = state_->write();
  state_->world.undo(edit);
}

}  // namespace stillpoint
