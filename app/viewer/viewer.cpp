#include "viewer/viewer.h"

#include <chrono>
#include <iostream>
#include <thread>

#include <fmt/format.h>

#include "base/paths.h"
#include "viewer/dynamic_resolution.h"
#include "viewer/loading_screen.h"
#include "viewer/panels.h"
#include "viewer/window.h"

namespace stillpoint::engine::viewer {
namespace {

using Clock = std::chrono::steady_clock;

/// The speeds of the clock that the slower and faster keys step through.
constexpr std::array<double, 13> time_rates{-1e5, -1e4, -1e3, -100, -10, -1, 0, 1, 10, 100, 1e3, 1e4, 1e5};

double seconds_now() { return std::chrono::duration<double>(Clock::now().time_since_epoch()).count(); }

/// The main loop, which connects the window's input, the session, the panels and the renderer.
class Viewer {
 public:
  Viewer(Session::Start start, const Options& options, std::ostream& output)
      : options_(options),
        output_(output),
        window_(options.size),
        session_(std::move(start), output),
        settings_{.render = options.render, .dynamic_resolution = renderer_.is_software()} {
    settings_.render.samples = options.samples.value_or(renderer_.is_software() ? 1 : options.render.samples);
    if (window_.notice().empty()) return;
    std::cerr << window_.notice() << '\n';
    panels_.show_message(window_.notice());
  }

  void run() {
    Clock::time_point last = Clock::now();
    while (window_.is_open() && !done_) {
      Input input = window_.begin_frame();
      const Clock::time_point now = Clock::now();
      frame(std::move(input), std::chrono::duration<double>(now - std::exchange(last, now)).count());
      window_.end_frame();
    }
    session_.save_work();
  }

 private:
  [[nodiscard]] Lens window_lens() const {
    const glm::ivec2 size = glm::clamp(window_.size(), 1, Lens::max_side);
    return {session_.fov, size.x, size.y};
  }

  void check_teleport() {
    if (session_.take_teleport()) loading_.on_teleport(seconds_now());
  }

  void frame(Input input, double seconds) {
    if (std::exchange(drew_, false)) {
      stats_.frame_seconds = glm::mix(stats_.frame_seconds, seconds, std::min(4.0 * seconds + 0.05, 1.0));
      resolution_.record_frame(seconds);
    }
    const bool is_carried = session_.vehicle() != nullptr && stats_.status.speed > 0.1;
    resolution_.track_idle(
        is_idle(input) && !is_carried && !loading_.is_waiting() && session_.time_rate * session_.time_rate <= 1.0,
        seconds);
    const Lens whole = window_lens();
    panels_.attempt([&] { mouse_.use(session_, settings_.tools, input, whole, std::min(seconds, 0.25)); });
    if (input.left_held && settings_.tools.is_brush()) input.drag = glm::dvec2(0.0);
    for (const Action action : actions_of(input, session_.vehicle() != nullptr)) panels_.attempt([&] { act(action); });
    check_teleport();
    const bool flies = session_.vehicle() != nullptr && can_fly(*session_.vehicle());
    const CameraInput steering =
        steering_of(input, session_.camera_controller().mode(), session_.fov, std::min(seconds, 0.25), flies);
    // Steering is ignored while the picture still shows the place before a teleport.
    session_.advance(loading_.shows_old_place() ? CameraInput() : steering, seconds);
    for (std::string& message : session_.take_messages()) panels_.show_message(std::move(message));
    stats_.status = session_.camera_controller().status();
    // A reload may have taken the target's body away.
    stats_.brush_target = mouse_.target() && mouse_.target()->hit.body < std::ssize(session_.world().bodies)
                              ? mouse_.target()
                              : std::nullopt;
    stats_.shows_old_place = loading_.shows_old_place();
    for (const Action action : panels_.draw(session_, settings_, stats_)) panels_.attempt([&] { act(action); });
    if (window_.size().x * window_.size().y > 0) draw(window_lens(), seconds);
    if (const std::optional<double> progress = loading_.progress(seconds_now())) Panels::draw_progress(*progress);
    renderer_.show(window_.size());

    const Viewpoint eye = session_.camera_controller().status().viewpoint;
    const Body& body = session_.world().bodies[eye.body];
    if (loading_.shows_old_place() || Clock::now() < title_due_) return;
    title_due_ = Clock::now() + std::chrono::milliseconds(200);
    const std::string speed =
        session_.vehicle() != nullptr ? fmt::format(" | {}/s", meters_text(stats_.status.speed)) : "";
    window_.set_title(fmt::format("Stillpoint | {} | {} | {} | {}{}", body.name,
                                  mode_names.at(static_cast<int>(session_.camera_controller().mode())),
                                  place_text(body.ground.shape(), eye.place.where),
                                  meters_text(body.altitude(eye.place.position)), speed));
  }

  void draw(const Lens& whole, double seconds) {
    const glm::ivec2 size = settings_.dynamic_resolution ? resolution_.size_in({whole.width, whole.height})
                                                         : glm::ivec2(whole.width, whole.height);
    stats_.lens = {whole.fov, size.x, size.y};
    Display& display = session_.display();
    display.freeze(settings_.frozen);
    display.set_origin(settings_.origin);
    check_teleport();
    // Without a GPU, drawing would make typing slow, so the picture is paused while a field has the keyboard.
    if (renderer_.is_software() && Panels::is_typing() && !loading_.is_waiting()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      return;
    }
    stats_.list = display.frame(stats_.lens, seconds);
    // Each update loads one more level of patches, so a frame that is waiting runs several updates.
    for (int round = 0; !loading_.accepts(stats_.list, seconds_now()); ++round) {
      if (round == 8) return;
      std::this_thread::sleep_for(std::chrono::milliseconds(6));
      display.cut();
      stats_.list = display.frame(stats_.lens, 0.0);
    }
    display.resume();
    renderer_.draw(stats_.list,
                   settings_.dynamic_resolution ? resolution_.affordable(settings_.render) : settings_.render);
    drew_ = true;
  }

  /// Saves a picture at the window's full size and with full detail, whatever the dynamic resolution is.
  void screenshot() {
    std::filesystem::path path;
    std::error_code ignored;
    for (int number = 1; path.empty() || std::filesystem::exists(path, ignored); ++number)
      path = options_.screenshots / fmt::format("stillpoint-{:04}.png", number);
    RenderOptions options = settings_.render;
    options.samples = options_.render.samples;
    session_.display().set_origin(settings_.origin);
    const Picture picture = renderer_.picture(session_.display().still(window_lens()), options);
    try {
      write_png(picture, path);
    } catch (const std::runtime_error& error) {
      return panels_.show_message(error.what());
    }
    output_ << "# " << utf8(path) << '\n' << std::flush;
    panels_.show_message("Saved " + utf8(path));
  }

  void change_rate(int step) {
    const auto now = std::ranges::lower_bound(time_rates, session_.time_rate) - time_rates.begin();
    session_.time_rate = time_rates.at(std::clamp<std::ptrdiff_t>(now + step, 0, time_rates.size() - 1));
  }

  void next_origin() {
    const std::size_t next = (static_cast<std::size_t>(settings_.origin) + 1) % origin_names.size();
    settings_.origin = static_cast<OriginKind>(next);
    panels_.show_message(std::string("Drawing with ") + origin_names.at(next));
  }

  void next_tool() {
    const std::size_t next = (static_cast<std::size_t>(settings_.tools.tool) + 1) % tool_names.size();
    settings_.tools.tool = static_cast<Tool>(next);
    panels_.show_message(std::string("Left button: ") + tool_names.at(next));
  }

  void face_next_body() {
    const std::vector<Body>& bodies = session_.world().bodies;
    faced_ = (faced_ + 1) % bodies.size();
    if (faced_ == stats_.status.viewpoint.body && stats_.status.altitude < bodies[faced_].ground.shape().radius())
      faced_ = (faced_ + 1) % bodies.size();
    session_.camera_controller().face(static_cast<int>(faced_));
    panels_.show_message("Facing " + bodies[faced_].name);
  }

  void act(Action action) {
    const auto toggle = [](bool& setting) { setting = !setting; };
    const Lens whole = window_lens();
    switch (action) {
      case Action::orbit:
      case Action::fly:
      case Action::walk:
        return session_.set_mode(static_cast<CameraController::Mode>(action));
      case Action::next_mode:
        return session_.set_mode(
            static_cast<CameraController::Mode>((static_cast<int>(session_.camera_controller().mode()) + 1) % 3));
      case Action::drive:
        return session_.toggle_driving();
      case Action::right_vehicle:
        return session_.right_vehicle();
      case Action::retrograde:
        return session_.toggle_retrograde();
      case Action::next_viewpoint:
      case Action::previous_viewpoint:
        return panels_.show_message(session_.next_viewpoint(action == Action::next_viewpoint ? 1 : -1).name);
      case Action::go_to:
        settings_.panel = settings_.focus_destination = true;
        return;
      case Action::save_viewpoint:
        panels_.show_message(session_.save_viewpoint(settings_.viewpoint_name));
        return settings_.viewpoint_name.clear();
      case Action::face_body:
        return face_next_body();
      case Action::pick_middle:
        session_.pick(whole, glm::dvec2(whole.width, whole.height) / 2.0);
        if (session_.has_picked_vehicle() && session_.vehicle() == nullptr) session_.toggle_driving();
        return;
      case Action::place:
        return session_.place(settings_.tools.prototype);
      case Action::remove:
        return session_.remove_picked();
      case Action::flatten:
        return session_.flatten(settings_.pad_radius);
      case Action::undo:
        return session_.undo();
      case Action::next_tool:
        return next_tool();
      case Action::smaller_brush:
      case Action::larger_brush:
        settings_.tools.radius =
            std::clamp(settings_.tools.radius * (action == Action::larger_brush ? 1.25 : 0.8), 0.1, 1000.0);
        return;
      case Action::slower:
      case Action::faster:
        return change_rate(action == Action::faster ? 1 : -1);
      case Action::pause:
        return session_.toggle_pause();
      case Action::daylight:
        return session_.set_daylight();
      case Action::wireframe:
        return toggle(settings_.render.wireframe);
      case Action::levels:
        return toggle(settings_.render.levels);
      case Action::freeze:
        return toggle(settings_.frozen);
      case Action::origin:
        return next_origin();
      case Action::screenshot:
        return screenshot();
      case Action::panel:
        return toggle(settings_.panel);
      case Action::help:
        return toggle(settings_.help);
      case Action::quit:
        done_ = true;
    }
  }

  const Options& options_;
  std::ostream& output_;
  Window window_;
  Renderer renderer_{Renderer::CurrentContext()};
  Session session_;
  Settings settings_;
  Panels panels_;
  MouseTool mouse_;
  FrameStats stats_;
  DynamicResolution resolution_;
  LoadingScreen loading_;
  Clock::time_point title_due_;
  std::size_t faced_ = SIZE_MAX;
  bool drew_ = false;
  bool done_ = false;
};

}  // namespace

void run(Session::Start start, const Options& options, std::ostream& output) {
  Viewer(std::move(start), options, output).run();
}

}  // namespace stillpoint::engine::viewer
