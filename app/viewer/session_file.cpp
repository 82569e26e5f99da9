// The methods of `Session` that deal with the world file: saving viewpoints to it, and reloading it when it changes.

#include <sstream>

#include <fmt/format.h>

#include "base/errors.h"
#include "base/text_input.h"
#include "formats/files/output_file.h"
#include "formats/text/numbers.h"
#include "graphics/scene/framing.h"
#include "viewer/session.h"
#include "world/file/entries.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::viewer {
namespace {

/// Finds a body of `from` in the reloaded world `to`. A world's only body is the same body even if it was renamed.
std::optional<std::size_t> matching_body(const World& from, const World& to, std::string_view name) {
  return from.bodies.size() == 1 && to.bodies.size() == 1 ? 0 : index_named(to.bodies, name);
}

/// Moves a viewpoint to the same latitude, longitude and altitude in a reloaded world. Returns nothing if its body is
/// gone, or has changed between a plane and a globe.
std::optional<Viewpoint> carried_over(const World& from, const World& to, Viewpoint viewpoint) {
  const Body& old = from.bodies[viewpoint.body];
  const std::optional<std::size_t> index = matching_body(from, to, old.name);
  if (!index || to.bodies[*index].ground.shape().flat() != old.ground.shape().flat()) return std::nullopt;
  const Body& body = to.bodies[viewpoint.body = *index];
  if (body.ground.shape().contains(old.ground.shape().locate(viewpoint.place.position).site))
    viewpoint.place = body.place(viewpoint.place.where, old.altitude(viewpoint.place.position));
  return viewpoint;
}

/// Returns an object's position on a reloaded body, by the same rule.
std::optional<Position> carried_over(const Body& from, const Body& to, const Object& object) {
  if (from.ground.shape().flat() != to.ground.shape().flat()) return std::nullopt;
  const Position& position = object.motion.position;
  const Location location = from.ground.shape().locate(position);
  if (!object.frame.spinning || !from.ground.shape().contains(location.site) ||
      !to.ground.shape().contains(location.site))
    return position;
  const Shape& shape = to.ground.shape();
  const Site site = shape.radius() == from.ground.shape().radius() ? location.site : shape.site_under(location.site.at);
  return shape.position({site, to.ground.height(site) + (location.height - from.ground.height(location.site))});
}

/// Points an object's parent and joints at the same objects in a reloaded world, and drops the links to those that are
/// gone. `ids` has the new ids of the objects that are carried over. Those of the file are known by their names.
void renumber_links(Object& object, const std::map<ObjectId, ObjectId>& ids, const World& from, const World& to) {
  const auto renumbered = [&](const ObjectId& id) {
    if (const auto found = ids.find(id); found != ids.end()) return found->second;
    const Object* const old = from.objects.find(id);
    if (old == nullptr || old->name.empty()) return ObjectId{};
    const auto& all = to.objects.all();
    const auto same = std::ranges::find_if(all, [&](const auto& entry) { return entry.second.name == old->name; });
    return same != all.end() ? same->first : ObjectId{};
  };
  object.parent.id = renumbered(object.parent.id);
  for (Joint& joint : object.joints) joint.first = renumbered(joint.first);
  std::erase_if(object.joints, [](const Joint& joint) { return !joint.first; });
}

/// Whether the ground already has this pad, to within 2 cm, as it does once the user has pasted the pad into the file.
bool has_pad(const Ground& ground, const Edit& pad) {
  const Edit::Node& wanted = pad.nodes.front();
  return std::ranges::any_of(ground.edits().edits(), [&](const auto& edit) {
    const Edit::Node& node = edit->nodes.front();
    const double offset = glm::length(node.center - wanted.center) + std::abs(node.height - wanted.height);
    return offset + std::abs(edit->grading.radius - pad.grading.radius) < 0.02;
  });
}

/// Appends a viewpoint's entry to a world file, with the file's own line endings. Throws, and leaves the file alone,
/// unless the result can be read and has that viewpoint.
void append_entry(const std::string& file, const Encoding& encoding, const std::string& entry, const World& world,
                  std::string_view viewpoint) {
  std::ostringstream bytes;
  bytes << open_input(file).rdbuf();
  const bool windows = bytes.view().find("\r\n") != std::string_view::npos;
  for (const char letter : bytes.view().ends_with('\n') ? entry : "\n" + entry)
    bytes << (windows && letter == '\n' ? "\r" : "") << letter;
  std::istringstream text(bytes.str());
  std::ignore =
      read_world(text, file, world.bodies.front().ground.simd(), read_model_file, encoding).find_viewpoint(viewpoint);
  OutputFile output(std::filesystem::canonical(file));
  output.stream() << bytes.view();
  output.commit();
}

}  // namespace

Viewpoint Session::current_viewpoint() {
  Viewpoint viewpoint = camera_controller().status().viewpoint;
  viewpoint.fov = fov;
  if (const std::optional<glm::dvec3>& sun = display().sun()) {
    const glm::dvec3 local = *sun * world().ephemeris().stars_from({static_cast<int>(viewpoint.body), true}) *
                             world().bodies[viewpoint.body].ground.shape().body_from_local(viewpoint.place.where);
    viewpoint.sun = {atan2_degrees(local.x, local.y), atan2_degrees(local.z, glm::length(glm::dvec2(local)))};
  } else {
    viewpoint.time = world().time;
  }
  return viewpoint;
}

std::string Session::save_viewpoint(std::string name) {
  std::vector<Viewpoint>& all = scene_->world.viewpoints;
  name = trimmed(name);
  if (index_named(all, name)) throw_error("there is a viewpoint '{}' already: choose another name", name);
  for (std::size_t number = all.size() + 1; name.empty() || index_named(all, name); ++number)
    name = fmt::format("viewpoint{}", number);
  Viewpoint viewpoint = current_viewpoint();
  viewpoint.name = name;
  viewpoint_ = all.size();
  const std::string entry = viewpoint_entry(world(), all.emplace_back(viewpoint));
  std::string reason = "a preset has no file";
  try {
    // Restarting the watch keeps this write from causing a reload. But if the user has changed the file too, that
    // change must still be loaded.
    const bool current = !watch_.has_changed();
    if (!file_.empty()) append_entry(file_, encoding_, entry, world(), name);
    if (current) restart_watch();
    if (!file_.empty()) return fmt::format("Saved '{}' in {}", name, file_);
  } catch (const std::runtime_error& error) {
    reason = fmt::format("the file would not take it: {}", error.what());
  }
  unsaved_viewpoints_.push_back(name);
  output_ << entry << std::flush;
  return fmt::format("Kept '{}' for now, and printed it on standard output, since {}", name, reason);
}

void Session::restart_watch() {
  std::vector<std::filesystem::path> paths = world().files();
  paths.emplace_back(file_);
  if (!file_.empty()) watch_ = FileWatch(std::move(paths));
}

void Session::carry_work_over(Scene& next) {
  World& fresh = next.world;
  const bool has_work = !placed_.empty() || world().last_edit > file_edits_;
  const std::vector<Body> file_bodies = fresh.bodies;
  const std::uint64_t old_file_edits = std::exchange(file_edits_, fresh.last_edit);
  std::size_t lost = 0;
  std::map<std::uint64_t, std::uint64_t> numbers;
  for (auto entry = world().edits.upper_bound(old_file_edits); entry != world().edits.end(); ++entry) {
    const std::optional<std::size_t> body = matching_body(world(), fresh, world().bodies[entry->second.body].name);
    Edit edit = *entry->second.edit;
    if (body && edit.kind == EditKind::flatten && has_pad(file_bodies[*body].ground, edit)) continue;
    edit.grading.sequence = fresh.last_edit + 1;
    try {
      if (!body ||
          fresh.bodies[*body].ground.shape().flat() != world().bodies[entry->second.body].ground.shape().flat())
        throw Error("its body is gone");
      fresh.restore({*body, fresh.bodies[*body].ground.accept_again(std::move(edit))});
      numbers[entry->first] = fresh.last_edit;
    } catch (const Error&) {
      ++lost;
    }
  }
  std::map<ObjectId, ObjectId> ids;
  std::vector<Object> objects;
  const ObjectId last = fresh.objects.last_id();
  for (const ObjectId& id : std::exchange(placed_, {})) {
    const Object* const old = world().objects.find(id);
    // If the user has pasted the object into the file, the new world already has it.
    if (old == nullptr || (was_placed_in_viewer(*old) && has_object(fresh, old->name))) continue;
    const std::optional<std::size_t> body =
        old->frame.body < 0 ? std::nullopt : matching_body(world(), fresh, world().bodies[old->frame.body].name);
    const std::optional<Position> position =
        body ? carried_over(world().bodies[old->frame.body], fresh.bodies[*body], *old) : std::nullopt;
    lost += position ? 0 : 1;
    if (!body || !position) continue;
    Object object = *old;
    object.id = ids[id] = {last.issuer, last.serial + objects.size() + 1};
    object.frame.body = static_cast<int>(*body);
    object.motion.position = *position;
    if (std::error_code ignored;
        object.appearance.model && !std::filesystem::exists(fresh.models.file_of(object.appearance.path), ignored))
      fresh.models.keep(object.appearance.path, object.appearance.model);
    objects.push_back(std::move(object));
  }
  for (Object& object : objects) {
    renumber_links(object, ids, world(), fresh);
    placed_.insert(next.simulation.add(std::move(object)));
  }
  for (std::vector<Change>& step : history_) {
    std::vector<Change> kept;
    for (const Change& change : step) {
      if (const auto* const edit = std::get_if<std::uint64_t>(&change); edit != nullptr && numbers.contains(*edit))
        kept.emplace_back(numbers[*edit]);
      if (const auto* const id = std::get_if<ObjectId>(&change); id != nullptr && ids.contains(*id))
        kept.emplace_back(ids[*id]);
    }
    step = std::move(kept);
  }
  std::erase_if(history_, [](const auto& step) { return step.empty(); });
  is_in_step_ = false;
  if (lost == 0 && has_work) unsaved_for_ = 0.0;
  if (lost == 0) return;
  messages_.push_back(fmt::format("{} of your edits and objects do not fit the new world.", lost));
  if (work_) work_->keep_last_save();
}

void Session::reload() {
  std::unique_ptr<Scene> next;
  std::string text;
  const auto requested = std::make_shared<std::vector<std::filesystem::path>>(1, file_);
  try {
    text = world_text(file_, encoding_);
    std::istringstream stream(text);
    World fresh = read_world(stream, file_, world().bodies.front().ground.simd(),
                             [paths = requested](const std::filesystem::path& path) {
                               paths->push_back(path);
                               return read_model_file(path);
                             });
    fresh.time = world().time;
    next = std::make_unique<Scene>(std::move(fresh), pool_, lod_);
  } catch (const Error& error) {
    reload_error_ = error.what();
    // The user may fix the error in a model that only the new text names, so watch each file that was asked for.
    watch_ = FileWatch(*requested);
    return;
  }
  reload_error_.clear();
  // This saves any work that the new world has no place for.
  autosave(HUGE_VAL);
  World& fresh = next->world;
  const std::vector<std::string>& known = world().models.warnings();
  for (const std::string& warning : fresh.models.warnings()) {
    if (std::ranges::find(known, warning) == known.end()) messages_.push_back("Warning: " + warning);
  }
  if (work_) work_->rebase(fresh, std::move(text));
  carry_work_over(*next);
  std::erase_if(unsaved_viewpoints_, [&](const std::string& name) {
    const std::optional<Viewpoint> kept = carried_over(world(), fresh, world().find_viewpoint(name));
    if (!kept || index_named(fresh.viewpoints, name)) return true;
    fresh.viewpoints.push_back(*kept);
    return false;
  });

  const std::optional<Viewpoint> eye = carried_over(world(), fresh, current_viewpoint());
  const CameraController::Mode mode = camera_controller().mode();
  const std::optional<Object> driven = vehicle() != nullptr ? std::optional(*vehicle()) : std::nullopt;
  std::optional<Position> driven_to;
  if (driven && fresh.bodies.size() == world().bodies.size()) {
    const int body = driven->frame.body;
    driven_to = body < 0 ? driven->motion.position : carried_over(world().bodies[body], fresh.bodies[body], *driven);
  }
  scene_ = std::move(next);
  picked_.reset();
  viewpoint_ = 0;
  go_to(eye ? *eye : default_viewpoint(world(), 0));
  set_mode(driven ? CameraController::Mode::fly : mode);
  // The vehicle goes on from where it was with its new description, so that it can be tuned while it is driven.
  for (const Object* object : vehicles()) {
    if (!driven || object->name != driven->name) continue;
    Motion motion = driven->motion;
    motion.position = driven_to.value_or(motion.position);
    if (driven_to) scene_->simulation.place(object->id, driven->frame, motion);
    camera_controller().drive(object->id);
    break;
  }
  restart_watch();
}

}  // namespace stillpoint::engine::viewer
