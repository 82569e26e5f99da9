#include "net/server/sessions/sessions.h"

#include "graphics/scene/framing.h"

namespace stillpoint::engine::server {

Sessions::Sessions(AuthoritativeWorld& authority)
    : authority_(authority), start_(protocol::pose_of(authority.world, default_viewpoint(authority.world, 0))) {
  authority.storage->on_player_displaced = [this](const std::string& name) { displace(name); };
}

void Sessions::displace(const std::string& name) {
  if (const auto namesake = joined_.find(name); namesake != joined_.end())
    namesake->second->close("someone has joined under the same name", false);
}

void Sessions::report(PlayerEvent::Kind kind, Session& player, std::string bytes) {
  if (kind == PlayerEvent::Kind::joined) joined_[player.name()] = &player;
  if (kind == PlayerEvent::Kind::left) joined_.erase(player.name());
  events_.push_back({kind, {player.id().issuer, player.id().serial}, player.name(), std::move(bytes)});
}

void Sessions::check_tokens() {
  try {
    const std::string revision = authority_.tokens.revision();
    if (revision == token_revision_) return;
    for (Session& player : sessions_) {
      if (player.has_joined() && !authority_.tokens.is_still_valid(player.account()))
        player.close(player.account().token_hash.empty() ? "this server now needs a token: ask its admin for one"
                                                         : "the token was revoked",
                     false);
    }
    token_revision_ = revision;
  } catch (const Database::Failure& failure) {
    authority_.telemetry.log(Telemetry::Level::error, "read_failed", {{"reason", failure.what()}});
  }
}

std::vector<PlayerEvent> Sessions::advance() {
  authority_.storage->begin_tick();
  check_tokens();
  std::vector<Session*> movers;
  std::vector<MoveClaim> claims;
  for (Session& player : sessions_) {
    player.handle_early_messages();
    if (player.has_joined()) player.apply_game_changes();
    if (const std::optional<MoveClaim> claim = player.take_claim()) {
      movers.push_back(&player);
      claims.push_back(*claim);
    }
  }
  validate_moves(authority_.world, claims);
  for (std::size_t k = 0; k < claims.size(); ++k) movers[k]->apply_validated_move(claims[k]);
  authority_.simulation.advance(protocol::tick_seconds);
  for (const auto& [name, player] : joined_) player->record_position();
  return std::exchange(events_, {});
}

void Sessions::update() {
  const std::uint64_t tick = authority_.interest.tick;
  for (Session& player : sessions_) {
    if (player.has_joined()) player.apply_game_changes();
  }
  for (Session& player : sessions_) {
    player.update(scratch_);
    if (player.has_joined() && (tick + player.id().issuer) % WorldPersistence::ticks_between_saves == 0)
      player.save_pose();
  }
  sessions_.remove_if([](const Session& player) { return player.is_closed(); });
  authority_.storage->end_tick();
  authority_.interest.end_tick();
}

void Sessions::close(std::string_view reason) {
  for (Session& player : sessions_) player.close(reason, true);
}

void Sessions::send(std::string_view bytes, const std::function<bool(const Session&)>& chosen) const {
  wire::ServerMessage message;
  message.set_game(std::string(bytes));
  for (const auto& [name, player] : joined_) {
    if (chosen(*player)) player->send(message);
  }
}

}  // namespace stillpoint::engine::server
