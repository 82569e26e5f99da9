#include "net/server/movement/player.h"

#include "net/protocol/numbers.h"
#include "net/server/sessions/player_body.h"
#include "world/scene/free_fall.h"

namespace stillpoint::engine::server {
namespace {

/// Moves beyond this many, which is more than a client can bank, replace the last one that waits.
constexpr std::size_t max_waiting_moves = 100;
/// A move's time counts only if it is within this much of the server's.
constexpr WorldTime max_move_age = std::chrono::seconds(5);
constexpr WorldTime max_move_lead = std::chrono::milliseconds(500);

}  // namespace

Player::Player(AuthoritativeWorld& authority, const Account& account, const std::string& name,
               const protocol::Pose& pose, bool returns, bool riding)
    : authority_(authority),
      world_(authority.world),
      account_(account),
      riding_(riding),
      abilities_(world_.rules.abilities) {
  abilities_.flying |= account.admin;
  abilities_.no_clip |= account.admin;
  Object body = player_body(name, account.name, pose);
  // The player may still be here as a ghost from another server.
  if (world_.objects.find(body.id) != nullptr) authority_.simulation.remove(body.id);
  id_ = authority_.simulation.add(std::move(body));
  body_ = authority_.interest.track(world_.objects.at(id_));
  recenter(pose, authority_.trails.ride_at(pose, world_.time),
           returns ? wire::Centered::RETURNED : wire::Centered::STARTED);
}

Player::~Player() {
  leave_seat();
  if (object() != nullptr) authority_.simulation.remove(id_);
}

const Object* Player::carrier() const {
  const ObjectId& id = seat_ ? seat_->ride.carrier : state_.last.ride.carrier;
  return id ? world_.objects.find(id) : nullptr;
}

protocol::Pose Player::present_pose() const {
  if (const Object* const under = carrier()) {
    const protocol::Ride& ride = seat_ ? seat_->ride : state_.last.ride;
    return {under->frame, ride.on(under->motion, authority_.simulation.center_of(under->id))};
  }
  const Ephemeris ephemeris = world_.ephemeris();
  if (!state_.coasts || !is_in_space(ephemeris, pose_.frame, pose_.motion)) return pose_;
  const double seconds = seconds_of(std::clamp(world_.time - pose_time_, -max_move_age, max_move_age));
  return {pose_.frame, after_free_fall(ephemeris, pose_.frame, pose_.motion, seconds)};
}

void Player::move_object(const protocol::Pose& pose, double seconds) {
  if (object() == nullptr) return;
  // The observers of the move must see the new carrier.
  const ObjectId under = carrier() != nullptr ? carrier()->id : ObjectId{};
  if (under || object()->network.carrier) {
    NetworkRole& role = world_.objects.at(id_).network;
    std::tie(role.carrier, role.seated) = std::pair(under, seat_.has_value());
  }
  authority_.simulation.guide(id_, pose.frame, pose.motion, seconds);
  recorded_position_ = object()->motion.position;
}

void Player::recenter(const protocol::Pose& pose, const protocol::Ride& ride, wire::Centered::Reason reason) {
  leave_seat();
  state_.last.ride = ride;
  pose_ = ride.carrier ? present_pose() : pose;
  pose_time_ = world_.time;
  const double banked = state_.banked_seconds;
  state_ = placed_state(world_, abilities_, pose_, ride);
  state_.banked_seconds = banked;
  state_.coasts &= riding_;
  moved_ = true;
  teleported_ |= reason != wire::Centered::CORRECTED;
  has_new_move_ = false;
  moves_.clear();
  pushes_.clear();
  move_object(
      {pose_.frame,
       {pose_.motion.position,
        is_in_space(world_.ephemeris(), pose_.frame, pose_.motion) || ride.carrier ? pose_.motion.rotation
                                                                                   : protocol::upright(world_, pose_),
        state_.coasts || ride.carrier ? pose_.motion.velocity : glm::dvec3(0.0)}},
      0.0);
  centered_.emplace().set_epoch(++epoch_);
  centered_->set_reason(reason);
}

// ---- What the client asks for ----

void Player::receive(const wire::Move& message) {
  if (message.sequence() <= sequence_) throw Error("a Move is out of order: its sequence must rise");
  if (message.epoch() > epoch_) throw Error("a Move has an epoch that no Centered has had");
  Move move{protocol::decode(message.pose()), {}, protocol::decode(message.ride()), message.sequence()};
  check_frame(move.pose.frame, world_.bodies.size());
  if (message.has_time()) move.time = protocol::decode_time(message.time());
  if (move.time && (*move.time < world_.time - max_move_age || *move.time > world_.time + max_move_lead))
    move.time.reset();
  sequence_ = message.sequence();
  if (seat_) return seat_->receive(message, world_.time);
  // A move of an earlier epoch was sent before the client learned its new pose, and is ignored.
  if (message.epoch() != epoch_) return;
  if (moves_.size() == max_waiting_moves) moves_.pop_back();
  moves_.push_back(move);
}

void Player::travel(protocol::Pose pose, std::optional<WorldTime> time, std::string refusal) {
  settle_frame(world_, pose);
  const WorldTime then = std::clamp(time.value_or(world_.time), world_.time - max_move_age, world_.time);
  const bool in_space = is_in_space(world_.ephemeris(), pose.frame, pose.motion);
  // Arriving with any speed would be a way around the speed limit, except in an orbit.
  if (!account_.admin && !in_space)
    pose.motion.velocity =
        physics::clamp_length(pose.motion.velocity, speed_limit_at(abilities_, height_of(world_, pose)));
  authority_.decide(account_, id_, {.kind = Request::Kind::travel, .pose = pose, .refusal = std::move(refusal)},
                    [&](const Proposal& decided) {
                      protocol::Pose place = decided.pose;
                      settle_frame(world_, place);
                      const bool is_own = place.frame == pose.frame && place.motion.position == pose.motion.position;
                      const protocol::Ride ride = authority_.trails.ride_at(place, is_own ? then : world_.time);
                      if (is_own && in_space && place.motion.velocity != glm::dvec3(0.0))
                        place.motion = after_free_fall(world_.ephemeris(), place.frame, place.motion,
                                                       seconds_of(world_.time - then));
                      recenter(lifted_to_ground(world_, place), ride, wire::Centered::TRAVELED);
                    });
}

// ---- What the game does ----

void Player::set_abilities(const Abilities& abilities) {
  protocol::check_abilities(abilities);
  abilities_changed_ |= std::exchange(abilities_, abilities) != abilities;
}

void Player::push(const glm::dvec3& velocity) {
  check_length("the push", velocity, 1e4);
  if (seat_) return;
  // Any other client can only be put at its last pose with a new velocity.
  if (!riding_) {
    protocol::Pose pushed = pose_;
    pushed.motion.velocity += velocity;
    return recenter(pushed, {}, wire::Centered::MOVED);
  }
  pushes_.push_back(velocity);
  allow_push(world_, state_, velocity);
}

void Player::place(const protocol::Pose& pose) {
  recenter(lifted_to_ground(world_, pose), authority_.trails.ride_at(pose, world_.time), wire::Centered::MOVED);
}

void Player::follow_game() {
  const Object* const body = object();
  if (body == nullptr) return;
  if (body->frame != pose_.frame ||
      glm::distance(body->motion.position - Position{}, recorded_position_ - Position{}) >= 0.01)
    return place({body->frame, body->motion});
  // The game may have moved the carrier too.
  if (seat_ || state_.last.ride.carrier) after_physics();
}

// ---- The parts of a tick ----

std::optional<Move> Player::take_move() {
  if (moves_.empty()) return std::nullopt;
  Move move = moves_.front();
  moves_.pop_front();
  try {
    settle_frame(world_, move.pose);
  } catch (const Error& error) {
    refuse(error.what(), false);
    return std::nullopt;
  }
  return move;
}

MoveVerdict Player::check(const Move& move, double ground_height) {
  checked_pushes_ = pushes_.size();
  // NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): the verdict refers to nothing but a literal.
  return check_move(context(), state_, move, ground_height);
}

void Player::accept(const MoveVerdict& verdict) {
  const Move before = state_.last;
  state_ = verdict.state;
  // The game may have pushed the player while it reviewed this move.
  for (std::size_t k = checked_pushes_; k < pushes_.size(); ++k) allow_push(world_, state_, pushes_[k]);
  if (verdict.landing) landings_.push_back(*verdict.landing);
  const protocol::Pose& now = state_.last.pose;
  const Motion& old = before.pose.motion;
  if (std::tie(now.frame, now.motion.position, now.motion.rotation, now.motion.velocity) ==
          std::tie(pose_.frame, old.position, old.rotation, old.velocity) &&
      !before.ride.carrier && !state_.last.ride.carrier && old.position == pose_.motion.position)
    return;
  pose_ = now;
  pose_time_ = state_.last.time.value_or(world_.time);
  has_new_move_ = moved_ = true;
}

void Player::refuse(std::string_view why, bool defies_gravity) {
  ++authority_.telemetry.corrections;
  const MoveState before = state_;
  protocol::Pose pose = present_pose();
  const bool in_space = is_in_space(world_.ephemeris(), pose.frame, pose.motion);
  const bool drops = defies_gravity && !in_space;
  if (!in_space) pose.motion = {pose.motion.position, pose.motion.rotation};
  pose = drops ? dropped_to_ground(world_, pose) : lifted_to_ground(world_, pose);
  recenter(pose, drops || carrier() == nullptr ? protocol::Ride() : before.last.ride, wire::Centered::CORRECTED);
  centered_.value().set_why(protocol::valid_text(why));
  // A correction must be no way to break a fall, or to gain another jump.
  state_.spare_velocity = before.spare_velocity;
  state_.flight = drops ? std::nullopt : before.flight;
  if (drops && before.flight) landings_.push_back({std::max(before.flight->peak - height_of(world_, pose), 0.0)});
}

void Player::before_physics() {
  const std::optional<MoveState::Flight>& flight = state_.flight;
  if (flight && flight->since && flight->ceiling < HUGE_VAL && !abilities_.flying && moves_.empty() &&
      net::seconds_between(state_.at, net::Clock::now()) > max_hanging_seconds)
    refuse("players cannot fly here", true);
  if (seat_ && carrier() == nullptr) recenter(lifted_to_ground(world_, pose_), {}, wire::Centered::MOVED);

  if (carrier() != nullptr || state_.coasts) {
    protocol::Pose ahead = present_pose();
    ahead.motion.position = ahead.motion.position + ahead.motion.velocity * protocol::tick_seconds;
    if (!seat_) move_object(ahead, protocol::tick_seconds);
  } else if (has_new_move_) {
    move_object(pose_, protocol::tick_seconds);
  }
}

void Player::after_physics() {
  has_new_move_ = false;
  if (object() == nullptr) return;
  recorded_position_ = object()->motion.position;
  if (carrier() == nullptr && !state_.coasts) return;
  pose_ = present_pose();
  pose_time_ = world_.time;
  const Object& body = *object();
  if (body.frame == pose_.frame && body.motion.position == pose_.motion.position &&
      body.motion.rotation == pose_.motion.rotation && body.network.seated == seat_.has_value())
    return;
  moved_ = true;
  move_object(pose_, 0.0);
}

void Player::write_update(wire::Update& update) {
  update.set_moved(moves_.empty() ? sequence_ : moves_.front().sequence - 1);
  if (centered_) {
    // The pose must be that of the update's time, which may be some ticks after the teleport.
    protocol::encode(pose_, *centered_->mutable_pose());
    if (riding_ && carrier() != nullptr && state_.last.ride.carrier)
      protocol::encode(state_.last.ride, *centered_->mutable_ride());
    *update.mutable_centered() = std::move(*centered_);
    centered_.reset();
  }
  if (std::exchange(abilities_changed_, false)) protocol::encode(abilities_, *update.mutable_abilities());
  if (std::exchange(seat_changed_, false)) {
    update.mutable_seat()->set_drives(seat_ && seat_->drives);
    if (seat_) protocol::encode(seat_->ride, *update.mutable_seat()->mutable_ride());
  }
  for (const glm::dvec3& velocity : std::exchange(pushes_, {}))
    protocol::write_vector(velocity, update.add_pushes()->mutable_velocity());

  const Object* const vehicle = seat_ && seat_->drives ? carrier() : nullptr;
  if (!seat_ || vehicle == nullptr) return;
  const WorldTime input_time = seat_->input_time(world_.time);
  if (vehicle->network.ghost) authority_.storage->forward_control(*vehicle, vehicle->control);
  wire::Update::Driven& driven = *update.mutable_driven();
  protocol::encode({vehicle->frame, vehicle->motion}, *driven.mutable_pose());
  driven.set_input_time(input_time.count());
  driven.set_fuel(vehicle->fuel);
  const auto is_joined = [&](const ObjectId& id) {
    return std::ranges::any_of(world_.objects.at(id).joints,
                               [&](const Joint& joint) { return world_.objects.find(joint.first) != nullptr; });
  };
  driven.set_predictable(!vehicle->network.deferred && !vehicle->parent.id && !is_joined(vehicle->id) &&
                         std::ranges::none_of(authority_.simulation.dependents_of(vehicle->id), is_joined));
}

}  // namespace stillpoint::engine::server
