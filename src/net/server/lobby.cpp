#include "net/server/lobby.h"

#include "graphics/scene/framing.h"

namespace stillpoint::engine::server {

Lobby::Lobby(AuthoritativeWorld& authority)
    : authority_(authority), start_(protocol::pose_of(authority.world, default_viewpoint(authority.world, 0))) {
  authority.on_displaced = [this](const std::string& name) { displace(name); };
}

void Lobby::displace(const std::string& name) {
  if (const auto twin = present_.find(name); twin != present_.end())
    twin->second->close("someone has joined under the same name", false);
}

void Lobby::enroll(Player& player) {
  present_[player.name()] = &player;
  events_.push_back({PlayerEvent::Kind::joined, player.id(), player.name()});
}

void Lobby::strike(const Player& player) {
  present_.erase(player.name());
  events_.push_back({PlayerEvent::Kind::left, player.id(), player.name()});
}

void Lobby::pass_on(const Player& player, const std::string& bytes) {
  events_.push_back({PlayerEvent::Kind::message, player.id(), player.name(), bytes});
}

void Lobby::check_tokens() {
  try {
    const std::string revision = authority_.tokens.revision();
    if (revision == token_revision_) return;
    for (Player& player : players_) {
      if (player.is_here() && !authority_.tokens.is_still_valid(player.account()))
        player.close(player.account().token_hash.empty() ? "this server now needs a token: ask its admin for one"
                                                         : "the token was revoked",
                     false);
    }
    token_revision_ = revision;
  } catch (const Database::Failure& failure) {
    authority_.records.log(Records::Level::error, "read_failed", {{"reason", failure.what()}});
  }
}

std::vector<PlayerEvent> Lobby::advance() {
  authority_.storage->begin_tick();
  check_tokens();
  std::vector<Player*> movers;
  std::vector<Claim> claims;
  for (Player& player : players_) {
    player.take_early();
    if (player.is_here()) player.follow_game();
    if (const std::optional<Claim> claim = player.take_claim()) {
      movers.push_back(&player);
      claims.push_back(*claim);
    }
  }
  judge(authority_.world, claims);
  for (std::size_t k = 0; k < claims.size(); ++k) movers[k]->follow(claims[k]);
  authority_.simulation.advance(protocol::tick_seconds);
  for (const auto& [name, player] : present_) player->mark_place();
  return std::exchange(events_, {});
}

void Lobby::update() {
  const std::uint64_t tick = authority_.interest.tick;
  for (Player& player : players_) {
    if (player.is_here()) player.follow_game();
  }
  for (Player& player : players_) {
    player.update(scratch_);
    if (player.is_here() && (tick + player.id().issuer) % AuthoritativeWorld::ticks_between_saves == 0)
      player.keep_place();
  }
  players_.remove_if([](const Player& player) { return player.is_gone(); });
  authority_.storage->end_tick();
  authority_.interest.end_tick();
}

void Lobby::close(std::string_view reason) {
  for (Player& player : players_) player.close(reason, true);
}

void Lobby::send(std::string_view bytes, const std::function<bool(const Player&)>& chosen) const {
  wire::ServerMessage message;
  message.set_game(std::string(bytes));
  for (const auto& [name, player] : present_) {
    if (chosen(*player)) player->send(message);
  }
}

}  // namespace stillpoint::engine::server
