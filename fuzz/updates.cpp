// Fuzzes what a client takes from a server: its address, and its updates. An input is a series of updates, each after
// two bytes with its length. What the client accepts must work in its world.

#include "harness.h"
#include "net/client/mirror.h"
#include "objects_text.h"
#include "use_world.h"

namespace stillpoint::engine::fuzz {
namespace {

/// Writes the updates that it is sent in the form of an input.
struct Recorder : net::Peer {
  void send(std::string bytes) override {
    const std::string update = protocol::parsed<wire::ServerMessage>(bytes).update().SerializeAsString();
    if (!update.empty()) input += with_length(update);
  }
  void close() override { observer = nullptr; }
  [[nodiscard]] std::size_t queued() const override { return 0; }
  [[nodiscard]] bool busy() const override { return false; }
  [[nodiscard]] net::Clock::time_point last_progress() const override { return {}; }

  std::string input;
};

void apply_updates(std::string_view input, World& world) {
  client::Replica replica;
  while (!input.empty()) replica.apply(protocol::parsed<wire::Update>(take_message(input)), {});
  client::EditMirror().sync(world, replica.edits());
  Simulation simulation(world);
  for (const auto& [handle, remote] : replica.objects()) {
    Object object = remote.object;
    check_frame(object.frame, world.bodies.size());
    object.motion = remote.timeline
                        .at(replica.shown_time({}), replica.latest_time(), world.ephemeris(), object.frame,
                            [](const ObjectId& /*id*/, WorldTime /*time*/) { return std::optional(Motion()); })
                        .value_or(object.motion);
    if (world.objects.find(object.id) == nullptr) simulation.add(std::move(object));
  }
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> inputs{"wss://Example.org:7420/game/ws", "[::1]:80"};
  for (const char* objects : objects_texts) {
    Harness own(objects);
    own.world.edit(0, Flatten{{{{10.0, 20.0}, 5.0}, {{10.1, 20.0}}}, {4.0, 2.0, SurfaceType::sand}});
    own.world.edit(0, Brush{{10.0, 20.0}, {.radius = 2.0, .surface = SurfaceType::soil}, -0.5, 0.5});
    const auto recorder = std::make_shared<Recorder>();
    own.sessions.add_connection(recorder);
    wire::ClientMessage message;
    message.mutable_hello()->set_version(protocol::version);
    message.mutable_hello()->set_name("a");
    message.mutable_hello()->set_coverage(true);
    message.mutable_hello()->set_riding(true);
    recorder->observer->on_message(message.SerializeAsString());
    for (int tick = 0; tick < 4; ++tick) own.tick();
    inputs.push_back(recorder->input);
  }
  return inputs;
}

}  // namespace stillpoint::engine::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stillpoint::engine;
  const std::string input = fuzz::text_in(data, size);
  std::optional<net::Address> address;
  World world = fuzz::Harness::read();
  try {
    // The first update's length is far below any that two letters make.
    if (input.size() > 1 && input[1] >= ' ') address = net::Address::parse("the URL", input);
    fuzz::apply_updates(address ? "" : input, world);
  } catch (const stillpoint::Error& error) {
    fuzz::refuse(error, "");
    return 0;
  }
  fuzz::require(!address || net::Address::parse("the URL", address->url()).has_same_origin(*address));
  fuzz::use_world(world);
  return 0;
}
