#include "net/server/sessions/sessions.h"

#include "graphics/scene/framing.h"

namespace stillpoint::engine::server {
namespace {

constexpr double costly_move_seconds = 0.0002;

}  // namespace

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

std::vector<protocol::Pose> Sessions::places_of(const Account& account) const {
  std::vector<protocol::Pose> places;
  if (account.admin) return places;
  const auto add = [&](const std::pair<const std::string, protocol::Pose>& place) {
    const auto joined = joined_.find(place.first);
    places.push_back(joined != joined_.end() ? joined->second->pose() : place.second);
  };
  const auto& saved_poses = authority_.persistence.saved_poses();
  if (const auto own = saved_poses.find(account.name); own != saved_poses.end()) add(*own);
  // The token's other names are TOKEN/NAME, and '0' is the character after '/'.
  std::for_each(saved_poses.lower_bound(account.name + "/"), saved_poses.lower_bound(account.name + "0"), add);
  if (places.empty()) places.push_back(start_);
  return places;
}

Player& Sessions::player(const ObjectId& id) const {
  const Object* const object = authority_.world.objects.find(id);
  const auto found = object != nullptr && object->network.player ? joined_.find(object->name) : joined_.end();
  if (found == joined_.end() || found->second->id() != id)
    throw_error<NotFound>("there is no player {}: it has left, or is an object", text_of(id));
  return found->second->player();
}

void Sessions::follow_game() {
  for (Session& session : sessions_) {
    if (session.has_joined()) session.follow_game();
  }
}

void Sessions::check_moves(std::vector<Session*>& sessions) {
  std::vector<Move> moves;
  std::vector<protocol::Pose> poses;
  std::erase_if(sessions, [&](Session* session) {
    if (!session->has_joined() || authority_.time_budgets.is_in_debt(session->account())) return true;
    const std::optional<Move> move = session->player().take_move();
    if (move) poses.push_back(moves.emplace_back(*move).pose);
    return !move;
  });
  const std::vector<double> heights = ground_heights(authority_.world, poses);
  const auto& review = authority_.settings.game.review_moves;
  std::vector<std::pair<MoveVerdict, std::uint32_t>> verdicts;
  std::vector<ReviewedMove> reviewed;
  for (std::size_t k = 0; k < moves.size(); ++k) {
    Player& player = sessions[k]->player();
    const net::Clock::time_point start = net::Clock::now();
    const MoveVerdict verdict = player.check(moves[k], heights[k]);
    // An ordinary move is free. The cap is for a thread that was merely descheduled.
    if (const double seconds = net::seconds_between(start, net::Clock::now()); seconds > costly_move_seconds)
      authority_.time_budgets.charge(sessions[k]->account(), std::min(seconds, TimeBudgets::burst_seconds / 10));
    if (!review) {
      verdict.violation.empty() ? player.accept(verdict) : player.refuse(verdict.violation, verdict.defies_gravity);
      continue;
    }
    verdicts.emplace_back(verdict, player.epoch());
    reviewed.push_back({player.id(), player.last_move().pose, verdict.state.last.pose, verdict.state.last.ride.carrier,
                        std::string(verdict.violation)});
  }
  if (reviewed.empty()) return;

  review(reviewed);
  for (std::size_t k = 0; k < reviewed.size(); ++k) {
    const auto& [verdict, epoch] = verdicts[k];
    sessions[k]->follow_game();
    if (!sessions[k]->has_joined() || sessions[k]->player().epoch() != epoch) continue;
    Player& player = sessions[k]->player();
    const protocol::Pose& claimed = verdict.state.last.pose;
    if (reviewed[k].to.frame != claimed.frame || reviewed[k].to.motion.position != claimed.motion.position) {
      player.place(reviewed[k].to);
    } else if (reviewed[k].refusal.empty()) {
      player.accept(verdict);
    } else {
      player.refuse(reviewed[k].refusal, verdict.defies_gravity);
    }
  }
}

Sessions::Events Sessions::advance(bool has_game) {
  authority_.storage->begin_tick();
  authority_.ground_history.on_tick(authority_.interest.tick);
  check_tokens();
  std::vector<Session*> movers;
  for (Session& session : sessions_) {
    session.handle_waiting_messages();
    if (session.has_joined()) session.follow_game();
    movers.push_back(&session);
  }
  while (!movers.empty()) check_moves(movers);
  if (authority_.settings.game.review_moves) follow_game();

  std::vector<Player*> drivers;
  for (Session& session : sessions_) {
    if (!session.has_joined()) continue;
    session.player().before_physics();
    if (session.player().seat()) drivers.push_back(&session.player());
  }
  std::vector<ContactEvent> contacts = authority_.physics.advance([&] {
    for (Player* driver : drivers) driver->steer();
  });
  authority_.storage->after_physics();
  authority_.trails.record();

  for (Session& session : sessions_) {
    if (!session.has_joined()) continue;
    Player& player = session.player();
    player.after_physics();
    if (has_game) player.report_contacts(contacts);
    for (const auto& [height, object, water] : player.take_landings()) {
      events_.push_back({PlayerEvent::Kind::landed,
                         {player.id().issuer, player.id().serial},
                         session.name(),
                         {},
                         height,
                         {object.issuer, object.serial},
                         water});
    }
  }
  return {std::exchange(events_, {}), std::move(contacts)};
}

void Sessions::update() {
  const std::uint64_t tick = authority_.interest.tick;
  follow_game();
  authority_.update_rate.on_tick(joined_.size());
  for (Session& player : sessions_) {
    player.update(scratch_);
    if (player.has_joined() && (tick + player.id().issuer) % WorldPersistence::ticks_between_saves == 0)
      player.save_pose();
  }
  sessions_.remove_if([](const Session& player) { return player.is_closed(); });
  authority_.interest.forget_changes();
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
