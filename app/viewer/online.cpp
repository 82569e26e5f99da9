#include "viewer/online.h"

#include <fmt/format.h>

#include "net/client/mirror.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::viewer {
namespace {

using client::Event;

/// Returns the player's pose, which is upright and at the feet. For an eye that flies low, the feet stay on the ground.
protocol::Pose pose_under(const World& world, const WorldTransform& transform) {
  const Eye eye = transform.eye();
  const glm::dmat3& axes = eye.body_from_eye;
  protocol::Pose pose{transform.frame(), {eye.position, glm::quat_cast(glm::dmat3(axes[0], -axes[2], axes[1]))}};
  if (!pose.frame.spinning) return pose;
  const Ground& ground = world.bodies[pose.frame.body].ground;
  const Location location = ground.shape().locate(eye.position);
  const double floor = ground.shape().contains(location.site) ? ground.height(location.site) : -HUGE_VAL;
  pose.motion.position =
      ground.shape().position({location.site, std::max(location.height - CameraController::eye_height, floor)});
  pose.motion.rotation = protocol::upright(world, pose);
  return pose;
}

/// Converts a pose from the server to a viewpoint. After joining or traveling, the pose is the eye's; otherwise it is
/// the feet's.
Viewpoint viewpoint_at(const World& world, const Event& centered) {
  protocol::Pose pose = centered.pose;
  check_frame(pose.frame, world.bodies.size());
  const Frame frame{std::max(pose.frame.body, 0), true};
  Motion motion = world.ephemeris().convert(pose.motion, pose.frame, frame);
  if (centered.reason != wire::Centered::STARTED && centered.reason != wire::Centered::TRAVELED)
    motion.position = motion.position + motion.rotation * glm::dvec3(0.0, 0.0, CameraController::eye_height);
  const Body& body = world.bodies[frame.body];
  const Place place = body.place(motion.position);
  return {.body = static_cast<std::size_t>(frame.body),
          .place = place,
          .attitude = attitude_of(glm::transpose(body.ground.shape().body_from_local(place.where)) *
                                  glm::mat3_cast(motion.rotation))};
}

/// Implements `ServerLink` with a client connection, which it polls on the viewer's thread.
class ClientLink : public ServerLink {
 public:
  explicit ClientLink(const client::Options& options) : connection_(loop_, options) {}

  Session::Start join() {
    Session::Start start{.world = connection_.join()};
    start.world.time = connection_.replica().time(net::Clock::now());
    viewpoints_ = start.world.viewpoints;
    for (const Event& event : connection_.update()) {
      if (event.moves_player()) start.viewpoint = viewpoint_at(start.world, event);
    }
    return start;
  }

  void attach(World& world, Simulation& simulation) override {
    world_ = &world;
    mirror_.emplace(connection_, world, simulation, true);
  }

  Update exchange(const WorldTransform& transform, double seconds) override {
    const protocol::Pose pose = pose_under(*world_, transform);
    connection_.move(pose);
    loop_.poll();
    Update update;
    for (const Event& event : connection_.update()) handle_event(event, update);
    mirror_.value().sync(pose, seconds);
    return update;
  }

  [[nodiscard]] std::string status() const override {
    if (!connection_.is_connected()) return ended_ ? "disconnected" : "connecting again";
    const auto others = std::ranges::count_if(connection_.replica().objects(),
                                              [](const auto& entry) { return entry.second.object.network.player; });
    return fmt::format("{}, {} near", connection_.welcome().name(), others);
  }

  void travel(const Viewpoint& viewpoint) override {
    // The server does not know a viewpoint that was saved in this session, so that is sent as a pose.
    const auto known = std::ranges::find(viewpoints_, viewpoint.name, &Viewpoint::name);
    const bool named = known != viewpoints_.end() && known->place.position == viewpoint.place.position;
    connection_.request([&](wire::Request& request) {
      named ? request.set_viewpoint(viewpoint.name)
            : protocol::encode(protocol::pose_of(*world_, viewpoint), *request.mutable_travel());
    });
  }
  void add(const Object& object) override {
    connection_.request([&](wire::Request& request) {
      protocol::encode(object, object.appearance.path, *request.mutable_add());
      // The server fits a shape to the model.
      if (!object.appearance.path.empty()) request.mutable_add()->clear_form();
    });
  }
  void remove(const ObjectId& id) override {
    connection_.request([&](wire::Request& request) { request.set_remove(text_of(id)); });
  }
  void flatten(std::size_t body, const Flatten& flatten) override {
    pending_flattens_.insert(connection_.request(
        [&](wire::Request& request) { protocol::encode(body, flatten, *request.mutable_flatten()); }));
  }
  void undo() override {
    if (edits_.empty()) throw Error("no pad has been flattened");
    connection_.request([&](wire::Request& request) { request.set_undo(edits_.back()); });
    edits_.pop_back();
  }

 private:
  void handle_event(const Event& event, Update& update) {
    ended_ |= event.kind == Event::Kind::ended;
    if (event.kind == Event::Kind::connected) update.messages.emplace_back("Connected again");
    if (event.kind == Event::Kind::interrupted) update.messages.push_back("The connection was lost: " + event.text);
    if (event.kind == Event::Kind::ended) update.messages.push_back("Disconnected: " + event.text);
    if (event.kind == Event::Kind::answered && event.status != 200) update.messages.push_back(event.text);
    if (event.kind == Event::Kind::answered && pending_flattens_.erase(event.request) > 0 && event.status == 200)
      edits_.push_back(event.edit);
    if (!event.moves_player()) return;
    try {
      update.place = viewpoint_at(*world_, event);
      update.corrected = event.reason == wire::Centered::CORRECTED;
    } catch (const Error& error) {
      connection_.end(error.what());
    }
  }

  net::Loop loop_;
  client::Connection connection_;
  std::vector<Viewpoint> viewpoints_;
  World* world_ = nullptr;
  std::optional<client::Mirror> mirror_;
  std::set<std::uint32_t> pending_flattens_;  ///< The flatten requests that await an answer.
  std::vector<std::uint64_t> edits_;          ///< The ids of this session's edits, oldest first.
  bool ended_ = false;
};

}  // namespace

Session::Start join(const client::Options& options) {
  auto online = std::make_unique<ClientLink>(options);
  Session::Start start = online->join();
  start.server = std::move(online);
  return start;
}

}  // namespace stillpoint::engine::viewer
