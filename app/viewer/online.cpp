#include "viewer/online.h"

#include <ranges>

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
Viewpoint viewpoint_at(const World& world, protocol::Pose pose, const Event& centered) {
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
    start.world.time = connection_.replica().shown_time(net::Clock::now());
    start.world.rules.abilities = connection_.replica().own().abilities.value_or(
        Abilities{.speed_limit = start.world.rules.abilities.speed_limit, .flying = true});
    viewpoints_ = start.world.viewpoints;
    for (const Event& event : connection_.update()) {
      if (event.moves_player()) start.viewpoint = viewpoint_at(start.world, event.pose, event);
    }
    return start;
  }

  void attach(World& world, Simulation& simulation) override {
    world_ = &world;
    mirror_.emplace(connection_, world, simulation, true);
  }

  Update exchange(const WorldTransform& transform, const ObjectId& walker, double seconds) override {
    client::Mirror& mirror = mirror_.value();
    const client::Replica::Own& own = connection_.replica().own();
    const protocol::Pose pose = mirror.pose_on(own.seat).value_or(pose_under(*world_, transform));
    connection_.move(pose, own.drives ? std::optional(world_->time) : std::nullopt, mirror.ride_of(walker));
    loop_.poll();
    const std::vector<Event> events = connection_.update();
    mirror.sync(pose, seconds, walker);
    Update update{.vehicle = world_->objects.find(own.seat.carrier) != nullptr ? own.seat.carrier : ObjectId{},
                  .drives = own.drives};
    for (const Event& event : events) handle_event(event, update);
    return update;
  }

  void finish_frame() override { mirror_.value().finish(); }

  void take_seat(const ObjectId& vehicle) override {
    wanted_seat_ = {connection_.request([&](wire::Request& request) { request.set_drive(text_of(vehicle)); }), vehicle};
  }

  void alight() override {
    connection_.request([](wire::Request& request) { request.set_alight(true); });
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
    request_change([&](wire::Request& request) {
      protocol::encode(object, object.appearance.path, *request.mutable_add());
      // The server fits a shape to the model.
      if (!object.appearance.path.empty()) request.mutable_add()->clear_form();
    });
  }
  void remove(const ObjectId& id) override {
    connection_.request([&](wire::Request& request) { request.set_remove(text_of(id)); });
  }
  void edit(std::size_t body, const EditRequest& edit) override {
    request_change([&](wire::Request& request) { protocol::encode(protocol::NewEdit{body, edit}, request); });
  }

  void end_step() override { open_step_.reset(); }

  void undo() override {
    end_step();
    // A step whose requests were all refused has nothing to undo.
    while (!steps_.empty() && steps_.back()->answers.empty() && steps_.back().use_count() == 1) steps_.pop_back();
    if (steps_.empty()) throw Error("there is nothing to undo");
    steps_.back()->is_undone = true;
    revert(*steps_.back());
    steps_.pop_back();
  }

 private:
  /// The changes that one undo reverts.
  struct Step {
    std::vector<ClientEvent> answers;
    bool is_undone = false;  ///< If so, an answer that is still to come is reverted when it does.
  };

  void request_change(const std::function<void(wire::Request&)>& fill) {
    if (!open_step_) open_step_ = steps_.emplace_back(std::make_shared<Step>());
    pending_[connection_.request(fill)] = open_step_;
  }

  void revert(Step& step) {
    for (const ClientEvent& answer : std::exchange(step.answers, {}) | std::views::reverse) {
      connection_.request([&](wire::Request& request) {
        answer.edit != 0 ? request.set_undo(answer.edit)
                         : request.set_remove(text_of(ObjectId{answer.object.issuer, answer.object.serial}));
      });
    }
  }

  void handle_answer(const ClientEvent& answer) {
    const auto pending = pending_.extract(answer.request);
    if (!pending || answer.status != 200) return;
    pending.mapped()->answers.push_back(answer);
    if (pending.mapped()->is_undone) revert(*pending.mapped());
  }

  void handle_event(const Event& event, Update& update) {
    ended_ |= event.kind == Event::Kind::ended;
    if (event.kind == Event::Kind::connected) update.messages.emplace_back("Connected again");
    if (event.kind == Event::Kind::interrupted) update.messages.push_back("The connection was lost: " + event.text);
    if (event.kind == Event::Kind::ended) update.messages.push_back("Disconnected: " + event.text);
    // If the driver's seat is taken, a passenger's will do.
    if (event.kind == Event::Kind::answered && event.request == wanted_seat_.first && event.status == 409) {
      connection_.request([&](wire::Request& request) { request.set_ride(text_of(wanted_seat_.second)); });
      return;
    }
    if (event.kind == Event::Kind::corrected && !event.text.empty())
      update.messages.push_back("Moved back: " + event.text);
    if (event.kind == Event::Kind::answered && event.status != 200) update.messages.push_back(event.text);
    if (event.kind == Event::Kind::answered) handle_answer(event);
    if (!event.moves_player()) return;
    try {
      update.place = viewpoint_at(*world_, mirror_.value().placement(event), event);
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
  std::vector<std::shared_ptr<Step>> steps_;  ///< Oldest first.
  std::shared_ptr<Step> open_step_;
  std::map<std::uint32_t, std::shared_ptr<Step>> pending_;  ///< The requests that await an answer.
  std::pair<std::uint32_t, ObjectId> wanted_seat_;          ///< The last request to drive, and its vehicle.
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
