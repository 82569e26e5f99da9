#include "net/client/bots.h"

#include <algorithm>
#include <thread>

#include "base/random.h"
#include "base/space/trigonometry.h"
#include "net/client/mirror.h"

namespace stillpoint::engine::client {
namespace {

constexpr int steps_per_second = 20;
constexpr std::size_t joins_per_step = 25;
/// Measuring starts after this many seconds, even if some bots have not joined or reached their crowds.
constexpr double gathering_timeout = 30.0;
constexpr double walking_speed = 1.5;
constexpr double crowd_radius = 40.0;
/// The scale of the spiral on which the crowds lie. Neighboring crowds are 1.6 times this far apart.
constexpr double spiral_meters = 1500.0;

struct Bot {
  std::unique_ptr<Connection> connection;
  ObjectId walker;
  Position home;       ///< The center of the bot's crowd.
  bool ready = false;  ///< Whether the bot has reached its crowd, or has given up.
  std::uint64_t object_changes = 0;
  double turn = 0.0;  ///< The rate of turn, in radians per second, which does a random walk.
};

/// Runs all the bots on one thread, in real time.
class BotSwarm {
 public:
  explicit BotSwarm(const BotOptions& options)
      : options_(options), world_(add_bot().join()), simulation_(world_, steps_per_second) {}

  BotReport run() {
    const Clock::time_point start = Clock::now();
    const auto has_gathered = [&] {
      return std::ssize(bots_) == options_.count && std::ranges::all_of(bots_, &Bot::ready);
    };
    while (!has_gathered() && net::seconds_between(start, Clock::now()) < gathering_timeout) step();
    // Bots that passed each other at the start need a few more steps to drop out of each other's replicas.
    for (int count = 0; count < steps_per_second / 2; ++count) step();
    std::vector<double> latencies;
    for (const Bot& bot : bots_) {
      bot.connection->counts = {};
      bot.connection->on_latency = [&](double seconds) { latencies.push_back(seconds); };
    }
    const Clock::time_point gathered = Clock::now();
    while (net::seconds_between(gathered, Clock::now()) < options_.seconds) step();
    const double seconds = net::seconds_between(gathered, Clock::now());

    for (const Bot& bot : bots_) {
      const Connection& connection = *bot.connection;
      report_.connected += connection.is_connected() ? 1 : 0;
      report_.updates_per_second += static_cast<double>(connection.counts.updates) / seconds;
      report_.moves_per_second += static_cast<double>(connection.counts.moves) / seconds;
      report_.bytes_per_client_per_second += static_cast<double>(connection.counts.bytes) / seconds / options_.count;
      for (const auto& [handle, remote] : connection.replica().objects())
        report_.neighbors += remote.object.network.player ? 1.0 / options_.count : 0.0;
    }
    std::ranges::sort(latencies);
    if (!latencies.empty()) report_.latency_p99_ms = 1000.0 * latencies[(latencies.size() - 1) * 99 / 100];
    bots_.clear();
    loop_.poll();
    return report_;
  }

 private:
  Connection& add_bot() {
    Options settings = options_.client;
    settings.first_url = bots_.size();
    settings.shows = false;
    settings.name += std::to_string(bots_.size() + 1);
    return *bots_.emplace_back(Bot{std::make_unique<Connection>(loop_, settings)}).connection;
  }

  /// Asks the server to move a bot to its crowd. The crowds lie on a sunflower spiral (successive ones are 137.5
  /// degrees apart) around the world's first viewpoint.
  void send_home(Bot& bot, const protocol::Pose& first) {
    const auto crowd = static_cast<int>(&bot - bots_.data()) / options_.crowd;
    const Viewpoint start = world_.viewpoints.empty()
                                ? Viewpoint{.place = world_.bodies[0].place(first.motion.position)}
                                : world_.viewpoints.front();
    const Body& body = world_.bodies[start.body];
    const Shape& shape = body.ground.shape();
    const auto beside = [&](const Site& site, double azimuth, double meters) {
      Site moved =
          shape.moved(site, shape.body_from_local(shape.coordinates(site)) * local_direction(azimuth, 0.0) * meters);
      if (shape.flat()) moved.at = glm::clamp(moved.at, -0.9 * shape.radius(), 0.9 * shape.radius());
      return moved;
    };
    const double pitch =
        std::min(spiral_meters, shape.radius() / std::sqrt(1.0 + options_.count / static_cast<double>(options_.crowd)));
    const Site middle = beside(shape.locate(start.place.position).site, 137.5 * crowd, pitch * std::sqrt(crowd));
    const Coordinates where =
        shape.coordinates(beside(middle, random_.between(0, 360), crowd_radius * std::sqrt(random_.between(0, 1))));
    bot.home = body.place(shape.coordinates(middle), 0.0, Above::ground).position;
    const Viewpoint destination{
        .body = start.body, .place = body.place(where, 0.0, Above::ground), .attitude = {random_.between(0, 360)}};
    bot.connection->request([&](wire::Request& request) {
      protocol::encode(protocol::pose_of(world_, destination), *request.mutable_travel());
    });
  }

  void handle_event(Bot& bot, const Event& event) {
    if (event.kind == Event::Kind::interrupted || event.kind == Event::Kind::ended) {
      if (report_.dropped++ == 0) report_.first_reason = event.text;
      bot.ready = true;
    }
    // A bot that is not allowed to travel stays near the start.
    if (event.kind == Event::Kind::answered && event.status != 200) bot.ready = true;
    if (!event.moves_player()) return;
    if (event.reason == wire::Centered::CORRECTED && report_.corrected++ == 0) report_.first_correction = event.text;
    bot.ready |= event.reason == wire::Centered::TRAVELED;
    const Motion motion{event.pose.motion.position, event.pose.motion.rotation};
    if (bot.walker) return simulation_.place(bot.walker, event.pose.frame, motion);
    bot.walker = simulation_.add({.network = {.player = true},
                                  .frame = event.pose.frame,
                                  .motion = motion,
                                  .shape = {.radius = Object::player_radius},
                                  .mobility = Mobility::walker});
    send_home(bot, event.pose);
  }

  /// Makes a bot wander, and turns it back when it leaves its crowd. A bot that is very far away never got there.
  void steer(Bot& bot) {
    const Motion& motion = world_.objects.at(bot.walker).motion;
    const glm::dvec2 home(glm::conjugate(motion.rotation) * ((bot.home - Position{}) - (motion.position - Position{})));
    bot.turn = 0.95 * bot.turn + random_.between(-0.15, 0.15);
    const bool strays = glm::length(home) > crowd_radius && glm::length(home) < 10.0 * crowd_radius;
    simulation_.set_control(bot.walker,
                            {{0.0, walking_speed, 0.0}, bot.turn + (strays ? std::atan2(home.x, home.y) : 0.0)});
  }

  /// Applies the union of all the bots' edits to the shared world.
  void sync_edits() {
    std::uint64_t changes = 0;
    for (const Bot& bot : bots_) changes += bot.connection->replica().edit_changes();
    if (std::exchange(edit_changes_, changes) == changes) return;
    Edits all;
    for (const Bot& bot : bots_)
      all.insert(bot.connection->replica().edits().begin(), bot.connection->replica().edits().end());
    edits_.sync(world_, all);
  }

  /// Copies the fixed objects that any bot sees into the shared world, so that the bots walk around them. An admin's
  /// bots may walk through them.
  void sync_objects() {
    if (bots_.front().connection->welcome().admin()) return;
    // Each step looks at the replicas of a share of the bots.
    const std::size_t phase = ++steps_ % (steps_per_second / 2);
    for (std::size_t index = phase; index < bots_.size(); index += steps_per_second / 2) {
      Bot& bot = bots_[index];
      const Replica& replica = bot.connection->replica();
      if (std::exchange(bot.object_changes, replica.object_changes()) == replica.object_changes()) continue;
      for (const auto& [handle, remote] : replica.objects()) {
        const Object& object = remote.object;
        if (object.mobility == Mobility::fixed && world_.objects.find(object.id) == nullptr) simulation_.add(object);
      }
    }
  }

  /// The first bot fetches the elevation tiles around every crowd.
  void sync_tiles() {
    Connection& first = *bots_.front().connection;
    first.other_foci.clear();
    for (std::size_t index = 0; index < bots_.size(); index += options_.crowd) {
      const Object* const walker = world_.objects.find(bots_[index].walker);
      if (walker != nullptr)
        first.other_foci.push_back({{walker->frame, walker->motion}, TileStreamer::view_widths / 2});
    }
    first.tiles().sync(world_);
  }

  void step() {
    for (std::size_t count = 0; count < joins_per_step && std::ssize(bots_) < options_.count; ++count) add_bot();
    sync_edits();
    sync_objects();
    sync_tiles();
    simulation_.set_time(bots_.front().connection->replica().time(Clock::now()));
    simulation_.step();
    for (Bot& bot : bots_) {
      if (bot.walker) {
        const Object& walker = world_.objects.at(bot.walker);
        bot.connection->move({walker.frame, walker.motion});
        steer(bot);
      }
      for (const Event& event : bot.connection->update()) handle_event(bot, event);
    }
    next_step_ = std::max(next_step_ + std::chrono::milliseconds(1000 / steps_per_second), Clock::now());
    // Polling is deliberate: if this thread waited on the sockets, the server would have to wake it for each message.
    for (loop_.poll(); Clock::now() < next_step_; loop_.poll())
      std::this_thread::sleep_until(std::min(next_step_, Clock::now() + std::chrono::milliseconds(4)));
  }

  const BotOptions& options_;
  net::Loop loop_;
  std::vector<Bot> bots_;
  World world_;
  Simulation simulation_;
  EditMirror edits_;
  std::uint64_t edit_changes_ = 0;
  std::uint64_t steps_ = 0;
  Random random_{1};
  Clock::time_point next_step_;
  BotReport report_;
};

}  // namespace

BotReport run_bots(const BotOptions& options) { return BotSwarm(options).run(); }

}  // namespace stillpoint::engine::client
