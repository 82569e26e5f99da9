#include "viewer/session.h"

#include <fmt/format.h>

#include "base/checks.h"
#include "base/errors.h"
#include "formats/text/csv.h"
#include "formats/text/numbers.h"
#include "graphics/scene/default_sun.h"
#include "graphics/scene/framing.h"

namespace stillpoint::engine::viewer {
namespace {

constexpr double poll_seconds = 0.15;
/// A longer frame advances the world by only this many seconds. Catching up would make the next frame slower still.
constexpr double longest_frame = 0.25;

}  // namespace

Session::Session(Start start, std::ostream& output)
    : fov(start.viewpoint.fov),
      file_(std::move(start.file)),
      encoding_(std::move(start.encoding)),
      lod_(start.lod),
      output_(output),
      work_(std::move(start.work)),
      pool_(start.threads),
      scene_(std::make_unique<Scene>(with_saved_work(start), pool_, lod_)),
      server_(std::move(start.server)) {
  restart_watch();
  if (server_) server_->attach(scene_->world, scene_->simulation);
  camera_controller().obeys_speed_limit = server_ != nullptr;
  viewpoint_ = index_named(world().viewpoints, start.viewpoint.name).value_or(0);
  arrive(start.viewpoint);
  if (start.destination) go_to(*start.destination);
}

void Session::mark_teleport() {
  teleported_ = true;
  display().cut();
}

void Session::sync_with_server(double seconds) {
  ServerLink::Update update = server_->exchange(display().transform(), camera_controller().walker(), seconds);
  messages_.insert(messages_.end(), update.messages.begin(), update.messages.end());
  time_rate = 1.0;
  drives_ = update.drives;
  if (update.vehicle && update.vehicle != camera_controller().vehicle()) {
    pilot_ = Pilot();
    camera_controller().drive(update.vehicle);
  }
  if (update.place) {
    update.place->fov = fov;
    if (update.corrected) update.place->attitude = camera_controller().status().viewpoint.attitude;
    update.corrected ? camera_controller().go_to(*update.place) : arrive(*update.place);
  }
  const CameraController::Mode mode = camera_controller().mode();
  const bool is_off_foot = mode == CameraController::Mode::fly || mode == CameraController::Mode::orbit;
  if (is_off_foot && !world().rules.abilities.flying) set_mode(CameraController::Mode::walk);
}

void Session::advance(const CameraInput& steering, double seconds) {
  since_poll_ += seconds;
  if (since_poll_ > poll_seconds) {
    since_poll_ = 0.0;
    if (watch_.poll()) reload();
  }
  autosave(seconds);
  seconds = std::min(seconds, longest_frame);
  if (server_) sync_with_server(seconds);
  const WorldTime until = world().time + world_time(seconds * time_rate);
  camera_controller().steer(steering, seconds);
  if (server_) {
    if (const Object* const own = vehicle(); own != nullptr && drives_)
      scene_->simulation.set_control(own->id, pilot_.steer(world(), *own, steering, seconds));
    scene_->simulation.advance(seconds);
    server_->finish_frame();
  } else if (vehicle() != nullptr) {
    advance_driving(steering, seconds);
  } else {
    scene_->simulation.advance(seconds);
    set_time(until);
  }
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

void Session::set_daylight() {
  const Viewpoint viewpoint = camera_controller().status().viewpoint;
  const Body& body = world().bodies[viewpoint.body];
  const Frame frame{static_cast<int>(viewpoint.body), true};
  const glm::dvec3 sun = viewpoint_sun(body.ground.shape(), viewpoint);
  if (server_ || !body.sun || body.day == WorldTime::zero()) {
    display().set_sun(world().ephemeris().stars_from(frame) * sun);
    return;
  }
  // A system's sun lights the other bodies too, so it cannot be moved for this one. Instead, try 48 times over the next
  // day, and choose the one that best combines the wanted direction with a high sun.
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
  if (server_ && mode != CameraController::Mode::walk && !world().rules.abilities.flying) {
    messages_.emplace_back("This server lets you walk and drive, but not fly");
    return;
  }
  if (server_ && vehicle() != nullptr) return server_->alight();
  if (camera_controller().set_mode(mode)) mark_teleport();
}

void Session::go_to(const Viewpoint& viewpoint) {
  viewpoint_ = index_named(world().viewpoints, viewpoint.name).value_or(viewpoint_);
  if (!server_) return arrive(viewpoint);
  fov = viewpoint.fov;
  server_->travel(viewpoint);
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
  } else if (!viewpoint.time && !server_) {
    set_daylight();
  }
  mark_teleport();
}

void Session::go_to(std::string_view text) {
  text = trimmed(text);
  if (const auto index = index_named(world().viewpoints, text)) return go_to(world().viewpoints[*index]);
  if (const auto index = index_named(world().bodies, text)) return go_to(default_viewpoint(world(), *index));
  for (const Object* object : vehicles()) {
    if (object->name == text) return drive(*object);
  }
  std::vector<std::string> fields;
  const auto has = [&](char mark) { return text.find(mark) != std::string_view::npos; };
  split_record(text, has(';') ? ';' : has(',') ? ',' : ' ', fields);
  Viewpoint viewpoint = camera_controller().status().viewpoint;
  const Body& body = world().bodies[viewpoint.body];
  glm::dvec3 at(0.0, 0.0, eye_level);
  for (int k = 0; k < std::max<std::ptrdiff_t>(std::ssize(fields), 2); ++k) {
    std::optional<std::string> spelled;
    if (k < std::min<std::ptrdiff_t>(std::ssize(fields), 3))
      spelled = k == 2 || body.ground.shape().flat() ? normalize_number_text(fields[k])
                                                     : normalize_angle_text(fields[k], k == 0 ? "NS" : "EW");
    const std::optional<double> number = parse_plain_number(spelled.value_or(""));
    if (!number)
      throw_error("'{}' is no viewpoint, body, vehicle or place: type a name, or LAT, LON or LAT, LON, ALT", text);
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

std::optional<Pick> Session::cast(const Lens& lens, const glm::dvec2& pixel, bool ground_only) {
  const Eye eye = display().transform().eye(lens);
  const glm::dvec2 aim = (pixel - glm::dvec2(lens.width, lens.height) / 2.0) / lens.focal_length();
  const Cast cast{.frame = display().transform().frame(),
                  .origin = eye.position,
                  .direction = glm::normalize(eye.body_from_eye * glm::dvec3(aim.x, -aim.y, -1.0)),
                  .ignore = camera_controller().walker(),
                  .objects = !ground_only,
                  .sea = !ground_only,
                  .scatter = !ground_only};
  const Ephemeris ephemeris = world().ephemeris();
  CastHit hit;
  cast_at_objects(ephemeris, world().objects, {&cast, 1}, {&hit, 1});
  cast_at_ground(ephemeris, {&cast, 1}, {&hit, 1});
  if (hit.what == CastHit::What::nothing) return std::nullopt;
  hit.position = ephemeris.convert({hit.position}, cast.frame, {hit.body, hit.body != Frame::no_body}).position;
  return Pick{hit, name_of(hit, ephemeris, world().objects)};
}

const Pick& Session::picked_on_body() const {
  if (!picked_ || picked_->hit.body == Frame::no_body) throw Error("click on the ground first, to say where");
  return *picked_;
}

void Session::orbit_picked() {
  camera_controller().orbit_around({picked_on_body().hit.body, true}, picked_on_body().hit.position);
}

}  // namespace stillpoint::engine::viewer
