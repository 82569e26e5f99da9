#include "viewer/session.h"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "base/checks.h"
#include "base/text_input.h"
#include "formats/text/csv.h"
#include "formats/text/numbers.h"
#include "graphics/scene/framing.h"
#include "graphics/sky/default_sun.h"
#include "stillpoint/error.h"
#include "viewer/scene.h"
#include "world/file/entries.h"

namespace stillpoint::engine::viewer {
namespace {

constexpr double poll_seconds = 0.15;
/// Slower frames than this slow the world down, rather than make the next one slower still.
constexpr double longest_frame = 0.25;
constexpr double density = 300.0;

}  // namespace

Session::Session(Start start, std::ostream& output)
    : fov(start.viewpoint.fov),
      file_(std::move(start.file)),
      encoding_(std::move(start.encoding)),
      lod_(start.lod),
      output_(output),
      pool_(start.threads),
      scene_(std::make_unique<Scene>(std::move(start.world), pool_, lod_)),
      party_(std::move(start.party)) {
  watch();
  if (party_) party_->attach(scene_->world, scene_->simulation);
  camera_controller().obeys_speed_limit = party_ != nullptr;
  viewpoint_ = index_named(world().viewpoints, start.viewpoint.name).value_or(0);
  arrive(start.viewpoint);
  if (start.destination) go_to(*start.destination);
}

Session::~Session() = default;

const World& Session::world() const { return scene_->world; }
Display& Session::display() { return scene_->display; }
CameraController& Session::camera_controller() { return scene_->camera_controller; }

void Session::jumped() {
  cut_ = true;
  display().cut();
}

void Session::follow_party(double seconds) {
  Party::News news = party_->exchange(display().transform(), seconds);
  messages_.insert(messages_.end(), news.messages.begin(), news.messages.end());
  time_rate = 1.0;
  if (!news.place) return;
  news.place->fov = fov;
  if (!news.corrected) return arrive(*news.place);
  news.place->attitude = camera_controller().status().viewpoint.attitude;
  camera_controller().go_to(*news.place);
}

void Session::advance(const CameraInput& steering, double seconds) {
  since_poll_ += seconds;
  if (since_poll_ > poll_seconds) {
    since_poll_ = 0.0;
    if (watch_.poll()) reload();
  }
  seconds = std::min(seconds, longest_frame);
  if (party_) follow_party(seconds);
  const WorldTime until = world().time + world_time(seconds * time_rate);
  camera_controller().steer(steering, seconds);
  scene_->simulation.advance(seconds);
  set_time(until);
  camera_controller().follow(seconds);
  display().set_hidden_object(camera_controller().walker());
}

void Session::set_time(WorldTime time) {
  scene_->simulation.set_time(std::clamp(time, world_time(-max_seconds), world_time(max_seconds)));
}

void Session::toggle_pause() {
  if (time_rate == 0.0)
    time_rate = std::exchange(paused_rate_, 1.0);
  else
    paused_rate_ = std::exchange(time_rate, 0.0);
}

void Session::make_day() {
  const Viewpoint viewpoint = camera_controller().status().viewpoint;
  const Body& body = world().bodies[viewpoint.body];
  const Frame frame{static_cast<int>(viewpoint.body), true};
  const glm::dvec3 sun = viewpoint_sun(body.ground.shape(), viewpoint);
  if (party_ || !body.sun || body.day == WorldTime::zero()) {
    display().set_sun(world().ephemeris().stars_from(frame) * sun);
    return;
  }
  // A system's sun lights the other bodies too, so it is the clock that moves.
  const glm::dvec3 up = body.ground.shape().up(body.ground.shape().locate(viewpoint.place.position).site);
  std::pair best(-HUGE_VAL, world().time);
  for (int step = 0; step < 48; ++step) {
    const Ephemeris then{world().bodies, world().time + std::chrono::abs(body.day) / 48 * step};
    best = std::max(best, {glm::dot(then.sun(frame, {}), sun + up), then.time});
  }
  set_time(best.second);
  display().set_sun(std::nullopt);
}

void Session::set_mode(CameraController::Mode mode) {
  if (camera_controller().set_mode(mode)) jumped();
}

void Session::go_to(const Viewpoint& viewpoint) {
  viewpoint_ = index_named(world().viewpoints, viewpoint.name).value_or(viewpoint_);
  if (!party_) return arrive(viewpoint);
  fov = viewpoint.fov;
  party_->travel(viewpoint);
}

void Session::arrive(const Viewpoint& viewpoint) {
  if (viewpoint.time) set_time(*viewpoint.time);
  camera_controller().go_to(viewpoint);
  fov = viewpoint.fov;
  const Frame frame{static_cast<int>(viewpoint.body), true};
  display().set_sun(std::nullopt);
  if (viewpoint.sun) {
    display().set_sun(world().ephemeris().stars_from(frame) *
                      viewpoint_sun(world().bodies[viewpoint.body].ground.shape(), viewpoint));
  } else if (!viewpoint.time && !party_) {
    make_day();
  }
  jumped();
}

void Session::go_to(std::string_view text) {
  text = trimmed(text);
  if (const auto index = index_named(world().viewpoints, text)) return go_to(world().viewpoints[*index]);
  if (const auto index = index_named(world().bodies, text)) return go_to(default_viewpoint(world(), *index));
  std::vector<std::string> fields;
  const auto has = [&](char mark) { return text.find(mark) != std::string_view::npos; };
  split_record(text, has(';') ? ';' : has(',') ? ',' : ' ', fields);
  Viewpoint viewpoint = camera_controller().status().viewpoint;
  const Body& body = world().bodies[viewpoint.body];
  glm::dvec3 at(0.0, 0.0, eye_level);
  for (int k = 0; k < std::max<std::ptrdiff_t>(std::ssize(fields), 2); ++k) {
    std::optional<std::string> spelled;
    if (k < std::min<std::ptrdiff_t>(std::ssize(fields), 3))
      spelled = k == 2 || body.ground.shape().flat() ? respelled_number(fields[k])
                                                     : respelled_angle(fields[k], k == 0 ? "NS" : "EW");
    const std::optional<double> number = plain_number(spelled.value_or(""));
    if (!number)
      throw Error(fmt::format("'{}' is no viewpoint, body or place: type a name, or LAT, LON or LAT, LON, ALT", text));
    at[k] = *number;
  }
  viewpoint.place = body.place({at.x, at.y}, check_range("the altitude", at.z, -max_height, 1e13));
  viewpoint.fov = fov;
  viewpoint.attitude = {viewpoint.attitude.heading, framing_pitch(body.ground.shape(), at.z)};
  go_to(viewpoint);
}

const Viewpoint& Session::next_viewpoint(int step) {
  const std::vector<Viewpoint>& all = world().viewpoints;
  if (all.empty()) throw Error("the world has no viewpoints: save one");
  go_to(all[(viewpoint_ + all.size() + step) % all.size()]);
  return all[viewpoint_];
}

void Session::pick(const Lens& lens, const glm::dvec2& pixel) {
  const Eye eye = display().transform().eye(lens);
  const glm::dvec2 aim = (pixel - glm::dvec2(lens.width, lens.height) / 2.0) / lens.focal_length();
  const Cast cast{.frame = display().transform().frame(),
                  .origin = eye.position,
                  .direction = glm::normalize(eye.body_from_eye * glm::dvec3(aim.x, -aim.y, -1.0)),
                  .ignore = camera_controller().walker(),
                  .sea = true};
  const Ephemeris ephemeris = world().ephemeris();
  CastHit hit;
  cast_at_objects(ephemeris, world().objects, {&cast, 1}, {&hit, 1});
  cast_at_ground(ephemeris, {&cast, 1}, {&hit, 1});
  picked_.reset();
  if (hit.what == CastHit::What::nothing) return;
  hit.position = ephemeris.convert({hit.position}, cast.frame, {hit.body, hit.body != Frame::no_body}).position;
  picked_ = {hit, name_of(hit, ephemeris, world().objects)};
}

const Pick& Session::picked_on_body() const {
  if (!picked_ || picked_->hit.body == Frame::no_body) throw Error("click on the ground first, to say where");
  return *picked_;
}

void Session::orbit_picked() {
  camera_controller().orbit_around({picked_on_body().hit.body, true}, picked_on_body().hit.position);
}

void Session::place(const Parcel& parcel) {
  const CastHit& hit = picked_on_body().hit;
  const glm::dmat3 axes = world().bodies[hit.body].ground.shape().body_from_local(hit.where);
  const Attitude facing_eye{camera_controller().status().viewpoint.attitude.heading + 180.0};
  constexpr std::array<std::string_view, 3> names{"crate", "ball", "model"};
  std::string name;
  for (std::size_t number = placed_.size() + 1; name.empty() || has_object(world(), name); ++number)
    name = fmt::format("{}{}", names.at(static_cast<int>(parcel.kind)), number);
  Object object{.name = name,
                .frame = {hit.body, true},
                .motion = {hit.position, glm::quat_cast(axes * local_from_object(facing_eye))}};
  if (parcel.kind == Parcel::Kind::model) {
    if (parcel.path.empty()) throw Error("type the path of a .glb or .gltf file, from the world's folder");
    if (party_)
      return party_->add({.name = name,
                          .frame = object.frame,
                          .motion = object.motion,
                          .appearance = {.path = parcel.path, .scale = parcel.size}});
    object.appearance = scene_->world.models.appearance_of(parcel.path, parcel.size);
    if (const auto warning = model_warning(*object.appearance.model, parcel.path))
      messages_.push_back("Warning: " + *warning);
    object.motion.position = hit.position + axes[2] * (-object.appearance.model->low.z * parcel.size);
    fit_to_model(object);
  } else {
    const bool ball = parcel.kind == Parcel::Kind::ball;
    object.motion.position = hit.position + axes[2] * check_range("the size", parcel.size, 0.01, 1000.0);
    object.shape.form = ball ? Form::sphere : Form::box;
    if (ball) object.shape.radius = parcel.size / 2;
    if (!ball) object.shape.size = glm::dvec3(parcel.size);
    object.appearance.color = ball ? glm::vec3(0.8F, 0.2F, 0.15F) : glm::vec3(0.85F, 0.6F, 0.2F);
    // Nothing floats, so on the sea it stays where it is put.
    object.mobility = hit.what == CastHit::What::sea ? Mobility::fixed : Mobility::dynamic;
    object.mass = object.is_pushable() ? density * parcel.size * parcel.size * parcel.size : 0.0;
  }
  if (party_) return party_->add(object);
  placed_.push_back(scene_->simulation.add(object));
  output_ << object_entry(world(), object) << std::flush;
}

void Session::remove_picked() {
  if (!picked_ || !picked_->hit.object) throw Error("click on an object first");
  party_ ? party_->remove(picked_->hit.object) : scene_->simulation.remove(picked_->hit.object);
  picked_.reset();
}

void Session::flatten(double radius) {
  const CastHit& hit = picked_on_body().hit;
  const Body& body = world().bodies[hit.body];
  Flatten pad{.path = {{hit.where}}, .grading = {.radius = radius, .falloff = radius}};
  if (hit.what == CastHit::What::sea) pad.path.front().height = hit.height + 1.0;
  if (party_) return party_->flatten(hit.body, pad);
  const Edit& edit = *world().edits.at(scene_->world.flatten(hit.body, pad)).edit;
  pad.path.front().height = edit.nodes.front().height;
  pads_.push_back({body.name, pad});
  output_ << pad_entry(edit, hit.where) << std::flush;
}

void Session::undo_flatten() {
  if (party_) return party_->undo();
  if (pads_.empty()) throw Error("no pad has been flattened");
  scene_->world.undo(world().edits.rbegin()->first);
  pads_.pop_back();
}

}  // namespace stillpoint::engine::viewer
