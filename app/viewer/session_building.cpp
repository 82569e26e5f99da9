// The methods of `Session` that change the world, undo those changes, and save them.

#include <ostream>
#include <ranges>

#include <fmt/format.h>

#include "base/checks.h"
#include "viewer/session.h"
#include "world/file/entries.h"

namespace stillpoint::engine::viewer {
namespace {

/// Work is saved this many seconds after a change, or after five times as many if a drag is still going on.
constexpr double autosave_seconds = 2.0;
/// A placed object's mass is this many kilograms times the cube of its size.
constexpr double density = 300.0;
/// A placed object's name is one of these, by its `Prototype::Kind`, and a number.
constexpr std::array<std::string_view, 3> placed_names{"crate", "ball", "model"};

}  // namespace

bool Session::was_placed_in_viewer(const Object& object) {
  const std::size_t letters = object.name.find_last_not_of("0123456789") + 1;
  return object.network.owner.empty() && letters < object.name.size() &&
         std::ranges::count(placed_names, object.name.substr(0, letters)) > 0;
}

World Session::with_saved_work(Start& start) {
  World world = std::move(start.world);
  file_edits_ = world.last_edit;
  const std::string message = work_ ? work_->load(world, std::move(start.text)) : "";
  if (message.empty()) return world;
  messages_.push_back(message);
  std::set<std::string> file_names;
  for (const auto& [id, object] : world.objects.all()) {
    if (work_->is_from_file(id)) {
      file_names.insert(object.name);
    } else {
      placed_.insert(id);
    }
  }
  // If the user has pasted an object into the file, the world has it twice.
  std::erase_if(placed_, [&](const ObjectId& id) {
    const Object& object = world.objects.at(id);
    if (!was_placed_in_viewer(object) || !file_names.contains(object.name)) return false;
    world.objects.remove(id);
    return true;
  });
  world.clear_scatter_under_objects();
  for (auto edit = world.edits.upper_bound(file_edits_); edit != world.edits.end(); ++edit)
    history_.push_back({edit->first});
  return world;
}

void Session::record(Change change) {
  if (!std::exchange(is_in_step_, true)) history_.emplace_back();
  history_.back().push_back(std::move(change));
  unsaved_for_ = unsaved_for_.value_or(0.0);
}

void Session::end_step() {
  is_in_step_ = false;
  if (server_) server_->end_step();
}

void Session::place(const Prototype& prototype) {
  const CastHit& hit = picked_on_body().hit;
  end_step();
  const glm::dmat3 axes = world().bodies[hit.body].ground.shape().body_from_local(hit.where);
  const Attitude facing_eye{camera_controller().status().viewpoint.attitude.heading + 180.0};
  std::string name;
  for (std::size_t number = placed_.size() + 1; name.empty() || has_object(world(), name); ++number)
    name = fmt::format("{}{}", placed_names.at(static_cast<int>(prototype.kind)), number);
  Object object{.name = name,
                .frame = {hit.body, true},
                .motion = {hit.position, glm::quat_cast(axes * local_from_object(facing_eye))}};
  if (prototype.kind == Prototype::Kind::model) {
    if (prototype.path.empty()) throw Error("type the path of a .glb or .gltf file, from the world's folder");
    if (server_)
      return server_->add({.name = name,
                           .frame = object.frame,
                           .motion = object.motion,
                           .appearance = {.path = prototype.path, .scale = prototype.size}});
    object.appearance = scene_->world.models.appearance_of(prototype.path, prototype.size);
    if (const auto warning = model_warning(*object.appearance.model, prototype.path))
      messages_.push_back("Warning: " + *warning);
    object.motion.position = hit.position + axes[2] * (-object.appearance.model->low.z * prototype.size);
    fit_to_model(object, Form::mesh);
  } else {
    const bool ball = prototype.kind == Prototype::Kind::ball;
    object.motion.position = hit.position + axes[2] * check_range("the size", prototype.size, 0.01, 1000.0);
    object.shape.form = ball ? Form::sphere : Form::box;
    if (ball) object.shape.radius = prototype.size / 2;
    if (!ball) object.shape.size = glm::dvec3(prototype.size);
    object.appearance.color = ball ? glm::vec3(0.8F, 0.2F, 0.15F) : glm::vec3(0.85F, 0.6F, 0.2F);
    object.mobility = Mobility::dynamic;
    object.mass = density * prototype.size * prototype.size * prototype.size;
  }
  if (server_) return server_->add(object);
  record(*placed_.insert(scene_->simulation.add(object)).first);
  output_ << object_entry(world(), object) << std::flush;
}

void Session::destroy_and_record(const ObjectId& id) {
  std::vector<Object> before;
  for (const auto& [other, object] : world().objects.all()) {
    if (other == id || object.parent.id || !object.joints.empty()) before.push_back(object);
  }
  scene_->simulation.destroy(id);
  // An undo runs backward. It adds the older objects first, attachments included, and restores the others' links last.
  for (const Object& old : before) {
    const Object* const now = world().objects.find(old.id);
    if (now != nullptr && (now->parent.id != old.parent.id || now->joints.size() != old.joints.size()))
      record(Links{old.id, old.parent.id, old.joints});
  }
  for (Object& old : before | std::views::reverse) {
    if (world().objects.find(old.id) == nullptr) record(std::move(old));
  }
}

void Session::remove_picked() {
  const CastHit hit = picked_.value_or(Pick()).hit;
  if (!hit.object && hit.what != CastHit::What::scatter) throw Error("click on an object, a rock or a plant first");
  if (hit.object && hit.object == camera_controller().vehicle()) throw Error("get out of the vehicle first");
  end_step();
  if (!hit.object) {
    edit(hit.body, Clearing{.where = hit.where, .instance = hit.id});
  } else if (server_) {
    server_->remove(hit.object);
  } else {
    destroy_and_record(hit.object);
  }
  picked_.reset();
}

void Session::edit(std::size_t body, const EditRequest& request) {
  server_ ? server_->edit(body, request) : record(scene_->world.edit(body, request).edit);
}

void Session::flatten(double radius) {
  const CastHit& hit = picked_on_body().hit;
  Flatten pad{.path = {{hit.where}}, .grading = {.radius = radius, .falloff = radius}};
  if (hit.what == CastHit::What::sea) pad.path.front().height = hit.height + 1.0;
  end_step();
  edit(hit.body, pad);
  if (!server_) output_ << pad_entry(*world().edits.rbegin()->second.edit, hit.where) << std::flush;
}

void Session::undo() {
  if (server_) return server_->undo();
  end_step();
  if (history_.empty()) throw Error("there is nothing to undo");
  const std::vector<Change> changes = std::move(history_.back());
  history_.pop_back();
  unsaved_for_ = unsaved_for_.value_or(0.0);
  picked_.reset();
  for (const Change& change : changes | std::views::reverse) {
    if (const auto* const edit = std::get_if<std::uint64_t>(&change)) {
      scene_->world.undo(*edit);
    } else if (const auto* const removed = std::get_if<Object>(&change)) {
      scene_->simulation.add(*removed);
    } else if (const auto* const links = std::get_if<Links>(&change)) {
      if (world().objects.find(links->id) == nullptr) continue;
      Object linked = world().objects.at(links->id);
      linked.joints = links->joints;
      scene_->simulation.change(std::move(linked));
      scene_->simulation.set_parent(links->id, links->parent);
    } else if (const ObjectId id = std::get<ObjectId>(change); world().objects.find(id) != nullptr) {
      scene_->simulation.destroy(id);
    }
  }
}

void Session::save_work() {
  if (!work_ || !unsaved_for_) return;
  // The user's own figure belongs to this run alone.
  World kept;
  kept.bodies = world().bodies;
  kept.objects = world().objects;
  kept.models = world().models;
  kept.time = world().time;
  kept.edits = world().edits;
  kept.last_edit = world().last_edit;
  if (const ObjectId walker = camera_controller().walker(); kept.objects.find(walker) != nullptr)
    kept.objects.remove(walker);
  const std::string path = work_->save(kept);
  unsaved_for_.reset();
  if (std::exchange(saved_to_, path) != path) messages_.push_back("Your work is being saved in " + path);
}

void Session::autosave(double seconds) {
  if (!unsaved_for_) return;
  *unsaved_for_ += seconds;
  if (*unsaved_for_ < autosave_seconds * (is_in_step_ ? 5.0 : 1.0)) return;
  try {
    save_work();
  } catch (const std::runtime_error& error) {
    unsaved_for_ = -5.0 * autosave_seconds;
    messages_.push_back(fmt::format("Your work is not saved: {}", error.what()));
  }
}

}  // namespace stillpoint::engine::viewer
