#include "world/scene/world.h"

#include "base/errors.h"
#include "base/find_named.h"
#include "base/random.h"
#include "ground/edits/brush.h"
#include "ground/edits/clearing.h"
#include "ground/file/ground_file.h"

namespace stillpoint::engine {
namespace {

/// Returns the clearing that an object makes, or null. Each convex piece counts as the box around it, and so does a
/// mesh.
std::shared_ptr<const Edit> clearing_of(const Object& object, const std::vector<Body>& bodies) {
  if (object.mobility != Mobility::fixed || !object.frame.spinning || object.filter.trigger) return nullptr;
  const Ground& ground = bodies[object.frame.body].ground;
  if (ground.definition().scatter.empty()) return nullptr;
  const glm::dvec3 place = object.motion.position - Position{};
  std::vector<Edit::Obstacle> pieces;
  if (object.shape.form == Form::mesh) {
    const Geometry* const own = object.shape.geometry.get();
    const glm::dmat3 axes = glm::mat3_cast(object.motion.rotation);
    pieces.push_back({{(own != nullptr ? own->bounds.size() : object.shape.size) / 2.0},
                      own != nullptr ? place + axes * own->bounds.center() : place,
                      axes});
  } else {
    object.for_each_convex(place, place, {}, HUGE_VAL, [&](const Convex& piece) {
      pieces.push_back({{piece.half_size, piece.radius}, piece.center, piece.axes});
    });
  }
  return clearing_around(ground, std::move(pieces));
}

}  // namespace

std::uint64_t World::flatten(std::size_t body, Flatten flatten, std::string owner) {
  return edit(body, std::move(flatten), std::move(owner)).edit;
}

Stroke World::edit(std::size_t body, EditRequest request, std::string owner) {
  grading_of(request).sequence = last_edit + 1;
  if (auto* const clearing = std::get_if<Clearing>(&request)) clearing->body = body;
  const Ground& ground = bodies[body].ground;
  const std::shared_ptr<const Edit> accepted = ground.accept_request(std::move(request));
  Stroke stroke = accepted->kind == EditKind::brush ? measure_stroke(ground, *accepted) : Stroke{last_edit + 1};
  restore({body, accepted, std::move(owner)});
  return stroke;
}

void World::clear_scatter_under(const ObjectId& id) {
  if (const auto old = object_clearings.extract(id)) {
    Ground& ground = bodies[old.mapped().body].ground;
    ground = ground.without(old.mapped().edit);
    ++edit_changes;
  }
  const Object* const object = objects.find(id);
  const std::shared_ptr<const Edit> clearing = object != nullptr ? clearing_of(*object, bodies) : nullptr;
  if (!clearing) return;
  const auto body = static_cast<std::size_t>(object->frame.body);
  object_clearings[id] = {body, clearing};
  bodies[body].ground = bodies[body].ground.with_clearings({&clearing, 1});
  ++edit_changes;
}

void World::clear_scatter_under_objects() {
  for (const auto& [id, old] : std::exchange(object_clearings, {}))
    bodies[old.body].ground = bodies[old.body].ground.without(old.edit);
  std::map<std::size_t, std::vector<std::shared_ptr<const Edit>>> by_body;
  for (const auto& [id, object] : objects.all()) {
    const std::shared_ptr<const Edit> clearing = clearing_of(object, bodies);
    if (!clearing) continue;
    const auto body = static_cast<std::size_t>(object.frame.body);
    object_clearings.emplace_hint(object_clearings.end(), id, BodyEdit{body, clearing});
    by_body[body].push_back(clearing);
  }
  for (const auto& [body, clearings] : by_body) bodies[body].ground = bodies[body].ground.with_clearings(clearings);
  edit_changes += by_body.size();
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
