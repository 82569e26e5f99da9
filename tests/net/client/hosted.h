#pragma once

#include <future>
#include <mutex>

#include <stillpoint/server.h>

#include "net/client/players.h"

namespace stillpoint {

/// The library's server on a thread of its own, with level ground around the start, and players' tokens.
struct Hosted : Clients {
  Hosted() { in_real_time = true; }
  ~Hosted() override {
    players.clear();
    if (server) server->stop();
  }

  /// `rules` are the keys of the world file's `[server]` table, and may go on with other tables.
  void host(const std::string& rules = "", const std::function<void(Request&)>& on_request = {},
            const std::function<void(PlayerMove&)>& on_move = {}) {
    folder.write("w.toml", R"(format = 1
[[body]]
name = "isle"
radius = 1000000
gravity = 9.8
day = 7200
layer = [{ wavelength = 900, amplitude = 40, octaves = 9 }, { kind = "flatten", at = [10, 20], height = 5, radius = 4000 }]
[[viewpoint]]
name = "start"
at = [10, 20, 0]
[[viewpoint]]
name = "antipode"
at = [-10, -160, 0]
[server]
)" + rules);
    for (const char* const name : {"ada", "bob", "eve"}) tokens[name] = add_token(folder / "w.db", name);
    tokens["root"] = add_token(folder / "w.db", "root", true);
    server = std::make_unique<Server>(folder / "w.toml",
                                      ServerOptions{.database = folder / "w.db", .listen = "127.0.0.1:0"});
    server->on_request(on_request);
    server->on_move(on_move);
    thread = std::jthread([this] { server->run([this](const Tick& tick) { record(tick); }); });
  }
  Player& enter(const std::string& name, const std::string& url = "") {
    Player& player = join(url.empty() ? server->url() : url, {.token = tokens.at(name)});
    frames(10);
    return player;
  }
  [[nodiscard]] World world() const { return server->world(); }
  /// Returns a place on the axes of the start: east, north and up.
  [[nodiscard]] Motion at(const Vec3& offset, const Vec3& velocity = {}) const {
    const Motion start = world().viewpoint("start");
    return {.position = start.position + start.rotation * offset,
            .rotation = start.rotation,
            .velocity = start.rotation * velocity};
  }
  [[nodiscard]] Vec3 offset_of(const Position& position) const {
    const Quat& axes = at({}).rotation;
    return Quat{-axes.x, -axes.y, -axes.z, axes.w} * (position - at({}).position);
  }
  /// Runs a function in the server's next tick, while the players go on.
  void in_tick(std::function<void()> work) {
    std::unique_lock lock(mutex);
    const std::future<void> done = (task = std::packaged_task<void()>(std::move(work))).get_future();
    lock.unlock();
    ASSERT_TRUE(until([&] { return done.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }));
  }
  void put(Player& player, const Motion& motion) {
    const auto before = player.count(Kind::placed);
    in_tick([&] { world().set_motion(player.self(), motion); });
    ASSERT_TRUE(until([&] { return player.count(Kind::placed) > before; }));
  }
  /// Returns all ticks so far as one.
  Tick history() {
    const std::scoped_lock lock(mutex);
    return ticks;
  }
  // NOLINTNEXTLINE(modernize-use-nodiscard): some are only for their effect.
  engine::test::Reply ask(const std::string& name, const std::string& line, const std::string& body = "") const {
    return engine::test::http(server->url(), line, body, "Authorization: Bearer " + tokens.at(name) + "\r\n");
  }

  void record(const Tick& tick) {
    const std::scoped_lock lock(mutex);
    std::ranges::copy(tick.events, std::back_inserter(ticks.events));
    std::ranges::copy(tick.contacts, std::back_inserter(ticks.contacts));
    std::ranges::copy(tick.results, std::back_inserter(ticks.results));
    if (task.valid()) std::exchange(task, {})();
  }

  engine::test::Folder folder;
  std::map<std::string, std::string> tokens;
  std::mutex mutex;
  Tick ticks;
  std::packaged_task<void()> task;
  std::unique_ptr<Server> server;
  std::jthread thread;
};

}  // namespace stillpoint
