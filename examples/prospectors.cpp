// A game in which the server decides. The players are one crew. They share a buggy, drive out to the ore north of the
// camp, mine it by asking to remove it, and spend it on walls. Whatever else a client asks for is refused.
//
//   prospectors prospectors.toml [DATABASE [HOST:PORT]]
//
// The crew's stock is the data of the depot, so clients can read it and a restart keeps it. How rich a lump of ore is
// stays its secret until it is mined.

#include <cmath>
#include <csignal>
#include <cstdio>
#include <map>

#include <stillpoint/server.h>

using namespace stillpoint;

namespace {

constexpr std::uint64_t ore_tag = 1;
constexpr std::uint64_t wall_tag = 2;
constexpr double mining_reach = 4.0;
constexpr double mining_seconds = 1.0;

class Game {
 public:
  explicit Game(Server& server) : server_(server), world_(server.world()), depot_(world_.find_object("depot")) {
    if (!world_.object(depot_).data.empty()) return;
    const Motion camp = world_.viewpoint("camp");
    for (int k = 0; k < 12; ++k) {
      const Vec3 way{k % 2 == 0 ? 0.0 : 7.0, 30.0 + 4.0 * k, 0.2};
      world_.add({.motion = {.position = camp.position + camp.rotation * way, .rotation = camp.rotation},
                  .radius = 0.6,
                  .tag = ore_tag,
                  .name = "ore",
                  .color = {{0.85F, 0.7F, 0.2F}},
                  .secret = std::to_string(2 + k % 3)});
    }
    world_.set_data(depot_, "0");
  }

  void decide(Request& request) {
    using Kind = Request::Kind;
    // The rules' own verdict stands for these.
    if (request.admin || request.kind == Kind::drive || request.kind == Kind::ride || request.kind == Kind::alight)
      return;
    if (request.kind == Kind::remove && request.object.tag == ore_tag) return mine(request);
    if (request.kind == Kind::add) return build(request);
    request.refusal = "you can only drive, mine and build";
  }

  void advance(const Tick& tick) {
    for (const PlayerEvent& event : tick.events) {
      if (event.kind == PlayerEvent::Kind::joined) server_.set_team(event.name, "crew");
    }
    // Ore counts only once its removal is saved, and a wall that was not built is refunded.
    for (const RequestResult& result : tick.results) {
      const Request& request = result.request;
      if (request.admin) continue;
      if (request.kind == Request::Kind::remove && result.status == 200) add_to_stock(std::stoi(request.object.secret));
      if (request.kind == Request::Kind::add && result.status != 200) add_to_stock(1);
    }
  }

 private:
  [[nodiscard]] int stock() const { return std::stoi(world_.object(depot_).data); }
  void add_to_stock(int amount) { world_.set_data(depot_, std::to_string(stock() + amount)); }

  /// The rules refuse this, since the ore belongs to no one. So the game makes its own checks.
  void mine(Request& request) {
    request.refusal = "go up to the ore first";
    if (!world_.contains(request.player)) return;
    const Motion miner = world_.state(request.player).motion;
    const Vec3 way = miner.position - request.object.motion.position;
    if (miner.frame != request.object.motion.frame || std::hypot(way.x, way.y, way.z) > mining_reach) return;
    double& rested = rested_at_[request.account];
    request.refusal = world_.time() < rested ? "mining takes a second" : "";
    if (request.refusal.empty()) rested = world_.time() + mining_seconds;
  }

  /// Only the place is the player's to choose. The wall is paid for at once, so a batch cannot spend the same ore
  /// twice.
  void build(Request& request) {
    if (!request.refusal.empty()) return;
    if (stock() < 1) {
      request.refusal = "a wall costs one ore";
      return;
    }
    add_to_stock(-1);
    const Motion& place = request.object.motion;
    request.object = {.motion = {place.frame, place.position, place.rotation},
                      .size = {2.0, 0.3, 2.5},
                      .tag = wall_tag,
                      .name = "wall",
                      .owner = request.object.owner};
  }

  Server& server_;
  World world_;
  ObjectId depot_;
  std::map<std::string, double> rested_at_;
};

Server* running = nullptr;

}  // namespace

int main(int count, char** words) try {
  Server server(count > 1 ? words[1] : "prospectors.toml", {.database = count > 2 ? words[2] : "prospectors.db",
                                                            .listen = count > 3 ? words[3] : "127.0.0.1:7420"});
  Game game(server);
  server.on_request([&](Request& request) { game.decide(request); });

  running = &server;
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { running->stop(); });
  std::printf("listening on %s\n", server.url().c_str());
  std::fflush(stdout);
  server.run([&](const Tick& tick) { game.advance(tick); });
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
