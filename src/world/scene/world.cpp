#include "world/scene/world.h"

#include "base/errors.h"
#include "base/find_named.h"
#include "base/random.h"
#include "ground/file/ground_file.h"

namespace stillpoint::engine {

std::uint64_t World::flatten(std::size_t body, Flatten flatten, std::string owner) {
  flatten.grading.sequence = last_edit + 1;
  restore({body, bodies[body].ground.accept(std::move(flatten)), std::move(owner)});
  return last_edit;
}

void World::restore(const BodyEdit& edit) {
  const std::uint64_t number = edit.edit->grading.sequence;
  if (!edits.emplace(number, edit).second) throw_error("there is an edit {} already", number);
  Ground& ground = bodies[edit.body].ground;
  ground = ground.with(edit.edit);
  last_edit = std::max(last_edit, number);
  ++edit_changes;
  if (edit_observer) edit_observer(edit, true);
}

std::size_t World::undo(std::uint64_t edit) {
  if (!edits.contains(edit)) throw_error<NotFound>("there is no edit {}: it was undone, or is of another world", edit);
  if (edit <= fixed_edits) throw_error("edit {} is of the world file, which clients have: take it out there", edit);
  const BodyEdit undone = edits.extract(edit).mapped();
  Ground& ground = bodies[undone.body].ground;
  ground = ground.without(undone.edit);
  ++edit_changes;
  if (edit_observer) edit_observer(undone, false);
  return undone.body;
}

std::size_t World::find_body(std::string_view name) const { return find_named(bodies, name, "body"); }

const Viewpoint& World::find_viewpoint(std::string_view name) const {
  return viewpoints[find_named(viewpoints, name, "viewpoint")];
}

std::vector<std::filesystem::path> World::files() const {
  std::vector<std::filesystem::path> paths = models.files();
  for (const Body& body : bodies) {
    for (const Layer& layer : body.ground.definition().layers) {
      if (layer.data) paths.push_back(models.file_of(layer.file));
    }
  }
  return paths;
}

std::uint64_t World::ground_hash() const {
  Hasher digest;
  digest.add_bits(world_format);
  for (const Body& body : bodies) digest.add_bits(body.ground.hash());
  return digest.value();
}

}  // namespace stillpoint::engine
