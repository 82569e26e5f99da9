// Opening a world, and its bodies and edits.

#include <sstream>

#include "api/world/state.h"
#include "base/checks.h"
#include "base/paths.h"
#include "base/space/attitude.h"
#include "ground/file/presets.h"
#include "stillpoint/view.h"
#include "world/file/world_file.h"

namespace stillpoint {

Ground WorldState::handle_of(engine::Body& body, std::size_t index) const {
  Ground ground = GroundState::handle(body, index, edit_check);
  body = GroundState::of(ground)->body;
  return ground;
}

WorldState::WorldState(engine::World opened, int step_rate) : world(std::move(opened)), simulation(world, step_rate) {
  Snapshot first{.bodies = world.bodies, .exact_bodies = world.bodies};
  for (engine::Body& body : first.exact_bodies) first.grounds.push_back(handle_of(body, first.grounds.size()));
  latest = std::make_shared<Snapshot>(std::move(first));
}

void WorldState::publish_edits() {
  const bool same_check = edit_check == latest->edit_check;
  if (std::exchange(published, world.edit_changes) == world.edit_changes && same_check) return;
  const auto next = std::make_shared<Snapshot>(*snapshot());
  next->edit_check = edit_check;
  for (std::size_t body = 0; body < world.bodies.size(); ++body) {
    if (same_check && next->bodies[body].ground.is(world.bodies[body].ground)) continue;
    next->exact_bodies[body] = next->bodies[body] = world.bodies[body];
    next->grounds[body] = handle_of(next->exact_bodies[body], body);
  }
  const std::scoped_lock lock(snapshot_mutex);
  latest = next;
}

std::size_t WorldState::checked(int body) const { return engine::check_body(body, world.bodies.size()); }

engine::Frame WorldState::checked(Frame frame) const {
  engine::Frame own = in(frame);
  engine::check_frame(own, world.bodies.size());
  return own;
}

World World::open(const std::string& file_or_preset, const WorldOptions& options) {
  if (!options.read_file)
    return World(std::make_shared<WorldState>(engine::open_world(file_or_preset), options.step_rate));
  const std::optional<std::string> bytes = options.read_file(file_or_preset);
  return from_memory(bytes ? *bytes : engine::preset_text(file_or_preset), file_or_preset, options);
}

World World::from_memory(std::string_view bytes, const std::string& name, const WorldOptions& options) {
  std::istringstream stream{std::string(bytes)};
  const auto ask_host = [ask = options.read_file](const std::filesystem::path& path) {
    if (std::optional<std::string> file = ask(engine::utf8(path))) return std::move(*file);
    throw Error(fmt::format("cannot read '{}': the host has no such file", engine::utf8(path)));
  };
  return World(std::make_shared<WorldState>(
      options.read_file ? engine::read_hosted_world(stream, name, ask_host) : engine::read_world(stream, name),
      options.step_rate));
}

View::View(const World& world, const ViewOptions& options)
    : View(options, [world, body = options.body] { return world.ground(body); }) {}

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
  return out(state_->world.ephemeris().sun({static_cast<int>(state_->checked(body)), true}, {}));
}

Motion World::viewpoint(std::string_view name) const {
  const engine::Viewpoint& viewpoint = state_->world.find_viewpoint(name);
  const auto body = static_cast<int>(viewpoint.body);
  const engine::Attitude& attitude = viewpoint.attitude;
  return {{body, true},
          out(viewpoint.place.position),
          ground(body).rotation(out(viewpoint.place.where), {attitude.heading, attitude.pitch, attitude.roll})};
}

Motion World::convert(const Motion& motion, Frame to) const {
  engine::Motion own = in(motion);
  engine::check_motion(own, engine::Mobility::dynamic);
  const auto lock = state_->read();
  return out(state_->checked(to),
             state_->world.ephemeris().convert(own, state_->checked(motion.frame), state_->checked(to)));
}

std::optional<glm::vec3> in(const std::optional<std::array<float, 3>>& color) {
  if (!color) return std::nullopt;
  return engine::check_color({(*color)[0], (*color)[1], (*color)[2]});
}

engine::Flatten in(const Flatten& flatten) {
  engine::Flatten own{.grading = {.radius = flatten.radius, .falloff = flatten.falloff, .color = in(flatten.color)}};
  for (const Flatten::Point& point : flatten.path) own.path.push_back({in(point.where), point.height});
  if (flatten.surface) own.grading.surface = choice("the surface", *flatten.surface, engine::SurfaceType::rock);
  return own;
}

EditId World::flatten(const Flatten& flatten) {
  const std::size_t body = state_->checked(flatten.body);
  const auto lock = state_->write();
  for (const Flatten::Point& point : flatten.path) {
    // A point with no height takes the ground's, which may be pending on a client.
    if (!point.height && state_->edit_check) std::ignore = ground(flatten.body).height(point.where);
  }
  const EditId edit = state_->world.flatten(body, in(flatten));
  state_->publish_edits();
  return edit;
}

void World::undo(EditId edit) {
  const auto lock = state_->write();
  state_->world.undo(edit);
  state_->publish_edits();
}

}  // namespace stillpoint
