#include "viewer/panels.h"

#include <fmt/format.h>
#include <imgui.h>

#include "stillpoint/error.h"
#include "viewer/markers.h"
#include "world/scene/orbits.h"

namespace stillpoint::engine::viewer {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

/// Draws text literally, so that a name from a world file is never read as a format string.
void text(std::string_view words) { ImGui::TextUnformatted(words.data(), words.data() + words.size()); }

void faint(std::string_view words) {
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  text(words);
  ImGui::PopStyleColor();
}

void row(std::string_view label, const std::string& value) {
  faint(label);
  ImGui::SameLine(lines(6.0F));
  text(value);
}

/// Draws an item of a list, and returns whether it was chosen. The name is kept out of the label, where ImGui would
/// read ## as the start of an id.
bool list_item(int id, const std::string& name) {
  ImGui::PushID(id);
  const float left = ImGui::GetCursorPosX();
  const bool chosen = ImGui::Selectable("");
  ImGui::SameLine(left);
  text(name);
  ImGui::PopID();
  return chosen;
}

/// Draws a text field, and returns whether Enter was pressed in it.
bool field(const char* id, const char* hint, std::string& value) {
  std::array<char, 257> buffer{};
  value.copy(buffer.data(), buffer.size() - 1);
  const bool entered =
      ImGui::InputTextWithHint(id, hint, buffer.data(), buffer.size(), ImGuiInputTextFlags_EnterReturnsTrue);
  value = buffer.data();
  return entered;
}

void slider(const char* id, double& value, double low, double high, const char* format) {
  ImGui::SliderScalar(id, ImGuiDataType_Double, &value, &low, &high, format,
                      ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
}

std::string clock_text(WorldTime time) {
  const std::int64_t seconds = std::abs(time.count()) / 1000000;
  return fmt::format("{}{} d {:02}:{:02}:{:02}", time.count() < 0 ? "-" : "", seconds / 86400, seconds / 3600 % 24,
                     seconds / 60 % 60, seconds % 60);
}

void draw_help(bool& open) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x - lines(0.8F), lines(0.8F)}, ImGuiCond_Always, {1.0F, 0.0F});
  if (ImGui::Begin("Keys", &open,
                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoMove)) {
    const auto line = [](const HelpLine& entry, void (*show)(std::string_view)) {
      show(entry.keys);
      ImGui::SameLine(lines(8.5F));
      faint(entry.gamepad);
      ImGui::SameLine(lines(17.5F));
      show(entry.description);
    };
    line({"Keys, mouse", "Gamepad", ""}, faint);
    ImGui::Separator();
    for (const HelpLine& entry : help_lines()) line(entry, text);
  }
  ImGui::End();
}

void draw_tools(Session& session, ToolSettings& settings) {
  faint("Mouse (J)");
  ImGui::SameLine(lines(7.5F));
  auto tool = static_cast<int>(settings.tool);
  ImGui::Combo("##tool", &tool, tool_names.data(), tool_names.size());
  settings.tool = static_cast<Tool>(tool);
  if (!settings.is_brush()) return;
  slider("##brush", settings.radius, 0.1, 1000.0, "radius %.1f m ([ and ])");
  if (settings.tool == Tool::clear) return;
  if (settings.tool != Tool::paint) return slider("##strength", settings.strength, 0.02, 2.0, "strength %.2f");
  const Materials& materials =
      *session.world().bodies[session.camera_controller().status().viewpoint.body].ground.definition().materials;
  const std::size_t chosen = std::min(static_cast<std::size_t>(settings.material), materials.size() - 1);
  settings.material = static_cast<SurfaceType>(chosen);
  glm::vec3 color = settings.color.value_or(paint_color(materials[chosen]));
  if (ImGui::ColorEdit3("##color", &color.r, ImGuiColorEditFlags_NoInputs)) settings.color = color;
  ImGui::SameLine();
  if (!ImGui::BeginCombo("##material", materials[chosen].name.c_str())) return;
  for (int k = 0; k < std::ssize(materials); ++k) {
    if (!list_item(k, materials[k].name)) continue;
    settings.material = static_cast<SurfaceType>(k);
    settings.color.reset();
  }
  ImGui::EndCombo();
}

/// Shows the instruments of the vehicle that the user is in.
void draw_instruments(const Session& session, const Object& vehicle) {
  const World& world = session.world();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x - lines(0.8F), screen.y - lines(0.8F)}, ImGuiCond_Always, {1.0F, 1.0F});
  ImGui::Begin("instruments", nullptr, fixed | ImGuiWindowFlags_NoInputs);
  text(session.pilot().holds_retrograde ? vehicle.name + ", holding retrograde" : vehicle.name);
  const Motion& motion = vehicle.motion;
  row("Speed", fmt::format("{:.1f} m/s", glm::length(motion.velocity)));
  row("Throttle", fmt::format("{:.0f}%{}", 100.0 * vehicle.control.throttle,
                              vehicle.control.brake > 0.0 && !vehicle.wheels.empty() ? ", braking" : ""));
  if (std::ranges::any_of(vehicle.vehicle->engines, [](const Engine& engine) { return engine.exhaust_speed > 0.0; }))
    row("Fuel", fmt::format("{:.0f} kg", vehicle.fuel));
  if (can_fly(vehicle) && vehicle.frame.spinning) {
    const Body& body = world.bodies[vehicle.frame.body];
    const Shape& shape = body.ground.shape();
    row("Altitude", meters_text(body.altitude(motion.position)));
    row("Climb", fmt::format("{:+.1f} m/s", glm::dot(motion.velocity, shape.up(shape.locate(motion.position).site))));
  }
  if (vehicle.vehicle->torque > 0.0 && world.ephemeris().attraction(vehicle.frame).value_or(0.0) > 0.0 &&
      glm::length(motion.velocity) > 100.0) {
    const stillpoint::Orbit orbit = orbit_of(world.ephemeris(), vehicle.frame, motion);
    row("Apoapsis", std::isfinite(orbit.apoapsis_altitude) ? meters_text(orbit.apoapsis_altitude) : "escaping");
    row("Periapsis", fmt::format("{}, in {:.0f} s", meters_text(orbit.periapsis_altitude), orbit.time_to_periapsis));
  }
  ImGui::End();
}

}  // namespace

std::string meters_text(double meters) {
  const double size = std::abs(meters);
  if (size >= 0.1 * astronomical_unit) return fmt::format("{:.2f} AU", meters / astronomical_unit);
  if (size >= 1e4) return fmt::format("{:.{}f} km", meters / 1000.0, size < 1e6 ? 1 : 0);
  return fmt::format("{:.{}f} m", meters, size < 100.0 ? 1 : 0);
}

std::string place_text(const Shape& shape, const Coordinates& where) {
  return fmt::format("{0:.{2}f}, {1:.{2}f}", where.lat, where.lon, shape.flat() ? 1 : 5);
}

bool Panels::is_typing() { return ImGui::GetIO().WantTextInput; }

void Panels::draw_progress(double fraction) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::Begin("progress", nullptr, fixed | ImGuiWindowFlags_NoInputs);
  text("Making the ground");
  ImGui::ProgressBar(static_cast<float>(fraction), {lines(16.0F), 0.0F});
  ImGui::End();
}

void Panels::show_message(std::string message) {
  message_ = std::move(message);
  message_until_ = ImGui::GetTime() + 4.0 + 0.04 * static_cast<double>(message_.size());
}

void Panels::attempt(const std::function<void()>& request) {
  try {
    request();
  } catch (const Error& error) {
    show_message(error.what());
  }
}

void Panels::button(const char* label, Action action) {
  if (ImGui::Button(label)) actions_.push_back(action);
}

void Panels::draw_status(Session& session, const FrameStats& stats) {
  for (const Action mode : {Action::orbit, Action::fly, Action::walk}) {
    const auto index = static_cast<int>(mode);
    const std::string name(mode_names.at(index));
    if (ImGui::RadioButton(name.c_str(), static_cast<int>(session.camera_controller().mode()) == index))
      actions_.push_back(mode);
    ImGui::SameLine();
  }
  button("Keys (H)", Action::help);
  const Viewpoint& eye = stats.status.viewpoint;
  const Body& body = session.world().bodies[eye.body];
  const Selection& terrain = stats.list.terrain;
  if (session.server() != nullptr) row("Server", session.server()->status());
  row("Body", body.name);
  row("Place", place_text(body.ground.shape(), eye.place.where));
  row("Altitude", meters_text(stats.status.altitude));
  row("Heading", fmt::format("{}, pitch {}", std::lround(eye.attitude.heading) % 360, std::lround(eye.attitude.pitch)));
  row("Speed", meters_text(stats.status.speed) + "/s");
  row("Frame", fmt::format("{:.1f} ms at {}x{}", 1000.0 * stats.frame_seconds, stats.lens.width, stats.lens.height));
  terrain.bintree ? row("Bintree", fmt::format("{} triangles", terrain.triangles))
                  : row("Patches", fmt::format("{}, {}k triangles", terrain.patches.size(), terrain.triangles / 1000));
  row("Culled", fmt::format("{} view, {} horizon", terrain.culled_view, terrain.culled_horizon));
  row("Objects", fmt::format("{}, and {} scattered", stats.list.objects, stats.list.scattered));
}

void Panels::draw_travel(Session& session, Settings& settings) {
  const World& world = session.world();
  if (std::exchange(settings.focus_destination, false)) ImGui::SetKeyboardFocusHere();
  if (field("##destination", "lat, lon, alt; or a name (G)", destination_)) {
    attempt([&] {
      session.go_to(destination_);
      destination_.clear();
    });
  }
  if (ImGui::BeginCombo("##viewpoints", "Viewpoints (N, B)")) {
    for (int k = 0; k < std::ssize(world.viewpoints); ++k) {
      if (list_item(k, world.viewpoints[k].name)) session.go_to(world.viewpoints[k]);
    }
    ImGui::EndCombo();
  }
  if (world.bodies.size() > 1 && ImGui::BeginCombo("##bodies", "Face a body (F)")) {
    for (int k = 0; k < std::ssize(world.bodies); ++k) {
      if (list_item(k, world.bodies[k].name)) session.camera_controller().face(k);
    }
    ImGui::EndCombo();
  }
  if (session.server() == nullptr && ImGui::BeginCombo("##vehicles", "Vehicles (Enter)")) {
    for (int k = 0; const Object* vehicle : session.vehicles()) {
      if (list_item(k++, vehicle->name)) session.drive(*vehicle);
    }
    ImGui::EndCombo();
  }
  button("Save (V)", Action::save_viewpoint);
  ImGui::SameLine();
  if (field("##name", "this viewpoint's name", settings.viewpoint_name)) actions_.push_back(Action::save_viewpoint);
}

void Panels::draw_time(Session& session) {
  const WorldTime time = session.world().time;
  row("Clock", fmt::format("{}  x{:g}", clock_text(time), session.time_rate));
  // A server owns the clock, so the only control is Daylight, which changes just this viewer's lighting.
  if (session.server() != nullptr) return button("Daylight (L)", Action::daylight);
  button("<<", Action::slower);
  ImGui::SameLine();
  button(session.time_rate == 0.0 ? "Run" : "Pause", Action::pause);
  ImGui::SameLine();
  button(">>", Action::faster);
  ImGui::SameLine();
  button("Daylight (L)", Action::daylight);
  const WorldTime day =
      std::chrono::abs(session.world().bodies[session.camera_controller().status().viewpoint.body].day);
  if (day == WorldTime::zero()) return;
  const WorldTime into_day = (time % day + day) % day;
  auto percent = static_cast<float>(100.0 * seconds_of(into_day) / seconds_of(day));
  if (ImGui::SliderFloat("##day", &percent, 0.0F, 99.9F, "%.1f%% of a day", ImGuiSliderFlags_AlwaysClamp))
    session.set_time(time - into_day + world_time(seconds_of(day) * percent / 100.0));
}

void Panels::draw_pick(Session& session, Settings& settings) {
  if (const std::optional<Pick>& pick = session.picked()) {
    const CastHit& hit = pick->hit;
    row(hit_names.at(static_cast<int>(hit.what)), fmt::format("{}, {} off", pick->name, meters_text(hit.distance)));
    if (hit.body != Frame::no_body) {
      row("Place", place_text(session.world().bodies[hit.body].ground.shape(), hit.where));
      row("Height", meters_text(hit.height));
    }
    if (ImGui::Button("Orbit it")) attempt([&] { session.orbit_picked(); });
    if (hit.object || hit.what == CastHit::What::scatter) {
      ImGui::SameLine();
      button("Remove", Action::remove);
    }
  } else {
    faint("Click on the ground or an object.");
  }
  draw_tools(session, settings.tools);
  Prototype& prototype = settings.tools.prototype;
  button("Place (O)", Action::place);
  ImGui::SameLine(lines(7.5F));
  auto kind = static_cast<int>(prototype.kind);
  ImGui::SetNextItemWidth(lines(5.5F));
  ImGui::Combo("##kind", &kind, "crate\0ball\0model\0");
  prototype.kind = static_cast<Prototype::Kind>(kind);
  ImGui::SameLine();
  slider("##size", prototype.size, 0.01, 100.0, prototype.kind == Prototype::Kind::model ? "x%.2f" : "%.2f m");
  if (prototype.kind == Prototype::Kind::model && field("##model", "rover.glb", prototype.path))
    actions_.push_back(Action::place);
  button("Flatten (P)", Action::flatten);
  ImGui::SameLine(lines(7.5F));
  ImGui::SetNextItemWidth(lines(8.5F));
  slider("##radius", settings.pad_radius, 1.0, 2000.0, "radius %.0f m");
  ImGui::SameLine();
  button("Undo", Action::undo);
}

void Panels::draw_view(Session& session, Settings& settings) {
  ImGui::Checkbox("Wireframe", &settings.render.wireframe);
  ImGui::SameLine(lines(9.0F));
  ImGui::Checkbox("Levels", &settings.render.levels);
  ImGui::Checkbox("Shadows", &settings.render.shadows);
  ImGui::SameLine(lines(9.0F));
  ImGui::Checkbox("Frozen culling", &settings.frozen);
  ImGui::Checkbox("Adapt the resolution", &settings.dynamic_resolution);
  auto origin = static_cast<int>(settings.origin);
  ImGui::Combo("##origin", &origin, origin_names.data(), origin_names.size());
  settings.origin = static_cast<OriginKind>(origin);
  slider("##fov", session.fov, 0.1, 120.0, "field of view %.1f");
  button("Screenshot (F12)", Action::screenshot);
}

void Panels::draw_messages(const Session& session, const Settings& settings) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float left = settings.panel ? lines(22.0F) : 0.0F;
  const auto banner = [&](const char* id, float down, const ImVec4& color, const std::string& words) {
    ImGui::SetNextWindowPos({(left + screen.x) / 2, glm::mix(lines(0.8F), screen.y - lines(0.8F), down)},
                            ImGuiCond_Always, {0.5F, down});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, color);
    ImGui::Begin(id, nullptr, fixed | ImGuiWindowFlags_NoInputs);
    ImGui::PushTextWrapPos(std::max(std::min(lines(48.0F), screen.x - left - lines(2.0F)), lines(10.0F)));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::End();
    ImGui::PopStyleColor();
  };
  if (!session.reload_error().empty())
    banner("mistake", 0.0F, {0.5F, 0.07F, 0.06F, 0.94F},
           session.reload_error() + "\n\nThis is the last good world. Fix the file, and save it again.");
  if (ImGui::GetTime() < message_until_) banner("message", 1.0F, ImGui::GetStyleColorVec4(ImGuiCol_WindowBg), message_);
}

std::vector<Action> Panels::draw(Session& session, Settings& settings, const FrameStats& stats) {
  if (session.server() != nullptr && !stats.shows_old_place) draw_player_names(session, stats.lens);
  if (stats.brush_target && !stats.shows_old_place)
    draw_brush(session, stats.lens, stats.brush_target->hit, settings.tools.radius);
  if (settings.panel) {
    if (!stats.shows_old_place) draw_markers(session, stats.lens);
    ImGui::SetNextWindowPos({lines(0.8F), lines(0.8F)});
    ImGui::SetNextWindowSizeConstraints({lines(21.0F), 0.0F},
                                        {lines(21.0F), ImGui::GetIO().DisplaySize.y - lines(1.6F)});
    // ImGui 1.90.1 gives the keyboard only to a field of the focused window.
    if (settings.focus_destination) ImGui::SetNextWindowFocus();
    ImGui::Begin("panel", nullptr, fixed & ~ImGuiWindowFlags_NoScrollbar);
    ImGui::PushItemWidth(-1.0F);
    draw_status(session, stats);
    const auto section = [](const char* title) {
      return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
    };
    if (settings.focus_destination) ImGui::SetNextItemOpen(true);
    if (section("Go")) draw_travel(session, settings);
    if (section("Time")) draw_time(session);
    if (section("Pick and build")) draw_pick(session, settings);
    if (section("View")) draw_view(session, settings);
    ImGui::PopItemWidth();
    ImGui::End();
  }
  if (const Object* const vehicle = session.vehicle()) draw_instruments(session, *vehicle);
  if (settings.help) draw_help(settings.help);
  draw_messages(session, settings);
  return std::exchange(actions_, {});
}

}  // namespace stillpoint::engine::viewer
