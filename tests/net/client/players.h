#pragma once

#include <cmath>
#include <list>

#include <gmock/gmock.h>
#include <stillpoint/client.h>

#include "support/served.h"

namespace stillpoint {

using Kind = ClientEvent::Kind;

inline double distance(const Position& a, const Position& b) {
  const Vec3 way = a - b;
  return std::hypot(way.x, way.y, way.z);
}

struct Player : Client {
  using Client::Client;

  [[nodiscard]] Position place(ObjectId id) const { return world().state(id).motion.position; }
  [[nodiscard]] Position place() const { return place(self()); }
  [[nodiscard]] bool sees_at(ObjectId id, const Position& position) const {
    return world().contains(id) && place(id) == position;
  }
  [[nodiscard]] auto count(Kind kind) const { return std::ranges::count(events, kind, &ClientEvent::kind); }
  /// Returns why the server has corrected the player each time.
  [[nodiscard]] std::vector<std::string> corrections() const {
    std::vector<std::string> reasons;
    for (const ClientEvent& event : events) {
      if (event.kind == Kind::corrected) reasons.push_back(event.text);
    }
    return reasons;
  }
  [[nodiscard]] double height() const { return world().ground().height(Coordinates{10, 20}); }

  std::vector<ClientEvent> events;
};

struct Clients : testing::Test {
  Player& join(const std::string& url, const ClientOptions& options) { return players.emplace_back(url, options); }
  /// Updates all the players in roughly real time, until the condition holds. Returns false on a timeout.
  bool until(const std::function<bool()>& holds) {
    return engine::test::eventually(
        [&] {
          const auto now = std::chrono::steady_clock::now();
          const std::chrono::duration<double> elapsed = now - std::exchange(last_frame, now);
          for (Player& player : players)
            std::ranges::copy(player.update(in_real_time ? std::min(elapsed.count(), 0.1) : 1.0 / 60),
                              std::back_inserter(player.events));
          return holds();
        },
        std::chrono::milliseconds(16));
  }
  void frames(int count) {
    until([&] { return --count == 0; });
  }
  ClientEvent answer(Player& player, RequestId request) {
    const auto find = [&] { return std::ranges::find(player.events, request, &ClientEvent::request); };
    return until([&] { return find() != player.events.end(); }) ? *find() : ClientEvent();
  }
  void walk(Player& player, const Vec3& velocity, int count) {
    player.world().set_control(player.self(), {velocity});
    frames(count);
    player.world().set_control(player.self(), {});
    frames(20);
  }
  static Object crate(const Player& player, const Vec3& offset, double mass = 0) {
    const Motion motion = player.world().state(player.self()).motion;
    return {.motion = {.position = motion.position + motion.rotation * offset, .rotation = motion.rotation},
            .mobility = mass > 0 ? Mobility::dynamic : Mobility::fixed,
            .mass = mass,
            .form = Form::box,
            .tag = 7,
            .name = "crate",
            .data = std::string("\0\xff", 2)};
  }

  std::list<Player> players;
  bool in_real_time = false;  ///< Whether a frame advances the players by the time that it took, and not by 1/60 s.
  std::chrono::steady_clock::time_point last_frame = std::chrono::steady_clock::now();
};

}  // namespace stillpoint
