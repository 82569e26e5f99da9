// Fuzzes the server's WebSocket messages. An input is a series of messages from one client, each after two bytes with
// its length, and a zero length stands for a tick. A second client watches, and must be able to apply every update.

#include "harness.h"
#include "net/client/replica.h"
#include "objects_text.h"

namespace stillpoint::engine::fuzz {
namespace {

struct FakePeer : net::Peer {
  void send(std::string bytes) override {
    wire::ServerMessage message;
    require(message.ParseFromString(bytes));
    try {
      if (message.has_update()) replica.apply(message.update(), net::Clock::now());
    } catch (const Error&) {
      require(false);
    }
  }
  void close() override { observer = nullptr; }
  [[nodiscard]] std::size_t queued() const override { return 0; }
  [[nodiscard]] bool busy() const override { return false; }
  [[nodiscard]] net::Clock::time_point last_progress() const override { return {}; }

  client::Replica replica;
};

wire::ClientMessage hello(const std::string& name) {
  wire::ClientMessage message;
  message.mutable_hello()->set_version(protocol::version);
  message.mutable_hello()->set_name(name);
  return message;
}

}  // namespace

std::vector<std::string> seeds() {
  const Harness own;
  protocol::Pose pose = own.sessions.start();
  pose.motion.velocity = {1.0, 2.0, 3.0};
  std::vector<wire::ClientMessage> messages(10);
  messages[0].mutable_move()->set_sequence(1);
  messages[0].mutable_move()->set_epoch(1);
  protocol::encode(pose, *messages[0].mutable_move()->mutable_pose());
  protocol::encode(pose, *messages[1].mutable_request()->mutable_travel());
  messages[2].mutable_request()->set_viewpoint("start");
  Object object{.name = "a",
                .motion = pose.motion,
                .shape = {.form = Form::box},
                .material = {.friction = 0.5},
                .mobility = Mobility::dynamic,
                .mass = 2.0};
  protocol::encode(object, "", *messages[3].mutable_request()->mutable_add());
  object = {.id = Harness::known,
            .data = "b",
            .motion = pose.motion,
            .shape = {.radius = 0.3},
            .mobility = Mobility::walker,
            .appearance = {.color = glm::vec3(0.5F)}};
  protocol::encode(object, "", *messages[4].mutable_request()->mutable_change());
  messages[5].mutable_request()->set_remove(text_of(Harness::known));
  protocol::encode({0, Flatten{{{{10.0, 20.0}, 5.0}, {{10.1, 20.0}}}, {4.0, 2.0, SurfaceType::sand}}},
                   *messages[6].mutable_request());
  for (const EditRequest& edit :
       {EditRequest(Brush{{10.0, 20.0}, {.radius = 2.0, .surface = SurfaceType::soil}, -0.5, 0.5}),
        EditRequest(Clearing{{10.0, 20.0}, {.radius = 9.0}})})
    protocol::encode({0, edit}, *messages.emplace_back().mutable_request());
  for (const char* objects : objects_texts) {
    const World other = Harness::read(objects);
    wire::Request& change = *messages.emplace_back().mutable_request()->mutable_batch()->add_changes();
    protocol::encode(other.objects.all().rbegin()->second, "", *change.mutable_add());
    change.mutable_add()->clear_id();
  }
  messages.emplace_back().mutable_request()->set_drive(text_of(Harness::known));
  messages.emplace_back().mutable_request()->set_ride(text_of(Harness::known));
  messages.emplace_back().mutable_request()->set_dock(text_of(Harness::known));
  messages.emplace_back().mutable_request()->set_alight(true);
  wire::Move& riding = *messages.emplace_back().mutable_move() = messages[0].move();
  riding.set_time(1000);
  riding.add_inputs()->set_throttle(1.0F);
  protocol::encode(protocol::Ride{Harness::known, {0.0, 0.0, 1.0}}, *riding.mutable_ride());
  wire::Ball& ball = *messages.emplace_back().mutable_watch()->add_balls();
  for (const double coordinate : {9e4, 3e4, 2e4}) ball.add_center(coordinate);
  ball.set_radius(500.0);
  messages[7].mutable_request()->set_undo(own.world.fixed_edits + 1);
  messages[8].mutable_fetch()->set_hash(own.authority.persistence.client_file_hash());
  messages[9].set_game("c");
  const auto framed = [](const wire::ClientMessage& message) {
    return with_length(message.SerializeAsString()) + with_length("");
  };
  std::vector<std::string> inputs{framed(hello("all"))};
  for (const wire::ClientMessage& message : messages) {
    inputs.front() += framed(message);
    inputs.push_back(framed(hello("one")) + framed(message));
  }
  return inputs;
}

}  // namespace stillpoint::engine::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stillpoint::engine::fuzz;
  Harness& own = harness();
  const auto watcher = std::make_shared<FakePeer>();
  const auto sender = std::make_shared<FakePeer>();
  own.sessions.add_connection(watcher);
  own.sessions.add_connection(sender);
  watcher->observer->on_message(hello("\u2603 watcher").SerializeAsString());
  int ticks = 0;
  for (std::string_view rest(reinterpret_cast<const char*>(data), size);
       !rest.empty() && sender->observer != nullptr;) {
    const std::string_view message = take_message(rest);
    if (!message.empty()) sender->observer->on_message(message);
    if (message.empty() && ++ticks < 16) own.tick();
  }
  own.tick();
  require(own.sessions.joined().contains("\u2603 watcher"));
  return 0;
}
