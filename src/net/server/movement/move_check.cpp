#include "net/server/movement/move_check.h"

#include "world/scene/free_fall.h"

namespace stillpoint::engine::server {
namespace {

/// A player may be this many meters below the ground. A walker's feet are right to a centimeter, but a host's own
/// physics may be less exact. It stands on whatever is at most the second distance from its feet.
constexpr double ground_tolerance = 0.25;
constexpr double standing_gap = 0.3;
/// A surface whose normal has less than this upward part may be too steep to stand on.
constexpr double min_level_cosine = 0.77;
/// A fall this close above a steep slope may have glanced off it.
constexpr double glancing_height = 5.0;
/// Feet on level ground shed momentum at least this fast, in meters per second squared.
constexpr double braking = 15.0;
/// A jump may be this many meters higher, and this many seconds longer, than its speed allows.
constexpr double jump_slack = 0.6;
constexpr double hang_slack = 0.4;
/// A player must fall with at least this share of gravity, and reach this share of its terminal velocity.
constexpr double min_gravity_share = 0.25;
constexpr double min_terminal_share = 0.4;
/// At this speed a player is too close to orbit for its fall to be judged.
constexpr double max_judged_speed = 300.0;
constexpr std::chrono::seconds push_delay{2};
/// In space, a player may be this many meters off its path, and gains this many more in each second.
constexpr double path_slack = 5.0;
constexpr double path_slack_rate = 0.2;

/// Returns how long a move takes at the speed limit, if the limit changes linearly along the way.
double travel_seconds(double meters, double first_limit, double last_limit) {
  const double ratio = last_limit / first_limit;
  return meters / first_limit * (std::abs(ratio - 1.0) < 1e-3 ? 1.0 : std::log(ratio) / (ratio - 1.0));
}

double gravity_at(const World& world, const protocol::Pose& pose) {
  return glm::length(world.ephemeris().acceleration(pose.frame, pose.motion.position - Position{}, {}));
}

/// Begins a time in the air at a height. `gravity` is what a jetpack leaves of it.
MoveState::Flight take_off(double height, double speed, double gravity) {
  if (gravity <= 0.0) return {height, HUGE_VAL, HUGE_VAL};
  return {height, height + speed * speed / (2.0 * gravity) + jump_slack, speed / gravity + hang_slack};
}

/// Checks one move.
class MoveCheck {
 public:
  MoveCheck(const MoveContext& context, const MoveState& before, const Move& move, double ground_height)
      : context_(context),
        world_(context.world),
        abilities_(context.abilities),
        before_(before),
        verdict_{.state = before},
        state_(verdict_.state),
        to_(state_.last.pose),
        ground_height_(ground_height) {
    state_.last = move;
    state_.at = net::Clock::now();
    elapsed_ = net::seconds_between(before.at, state_.at);
    state_.banked_seconds = std::min(before.banked_seconds + elapsed_, max_banked_seconds);
    state_.coasts = false;
  }

  MoveVerdict run() {
    const Ephemeris ephemeris = world_.ephemeris();
    const protocol::Pose& from = before_.last.pose;
    const std::optional<Motion> start = ephemeris.convert_if_shared(from.motion, from.frame, to_.frame);
    if (!start) return {"that place is out of reach", false, state_};
    from_ = *start;
    way_ = (to_.motion.position - Position{}) - (from_.position - Position{});
    height_ = height_of(world_, to_);
    from_height_ = height_of(world_, from);
    up_ = up_at(world_, to_);
    if (state_.last.ride.carrier && !context_.trails.confirms(state_.last.ride, to_)) state_.last.ride = {};

    is_in_space(ephemeris, to_.frame, to_.motion) ? check_in_space() : check_near_ground();
    if (verdict_.violation.empty() && !abilities_.no_clip &&
        is_path_blocked(context_, to_.frame, from_, to_.motion.position))
      refuse("something solid is in the way");
    if (state_.last.ride.carrier) state_.coasts = false;
    const double most = speed_limit_at(abilities_, height_) + state_.momentum + fall_speed() + abilities_.jump_speed;
    to_.motion.velocity = physics::clamp_length(to_.motion.velocity, most);
    return verdict_;
  }

 private:
  /// What holds the player up.
  struct Support {
    ObjectId object{};
    bool steep = false;
    bool water = false;
    double lift = 0.0;
  };

  void refuse(std::string_view violation) {
    if (verdict_.violation.empty()) verdict_.violation = violation;
  }

  [[nodiscard]] double fall_speed() const { return std::sqrt(std::max(state_.fall_energy, 0.0)); }
  [[nodiscard]] const Ground& ground() const { return world_.bodies[to_.frame.body].ground; }
  [[nodiscard]] Site site() const { return ground().shape().locate(to_.motion.position).site; }

  /// Takes the time of a move out of the bank, and returns it. The extra speeds are for level and for vertical motion.
  double charge_for_speed(double level_extra, double vertical_extra) {
    const double vertical = std::abs(glm::dot(way_, up_));
    const double level = std::sqrt(std::max(glm::dot(way_, way_) - vertical * vertical, 0.0));
    const double first = speed_limit_at(abilities_, from_height_);
    const double last = speed_limit_at(abilities_, height_);
    const double seconds = std::max(travel_seconds(level, first + level_extra, last + level_extra),
                                    travel_seconds(vertical, first + vertical_extra, last + vertical_extra));
    if (seconds > state_.banked_seconds) refuse("that is past the speed limit");
    state_.banked_seconds = std::max(state_.banked_seconds - seconds, 0.0);
    return seconds;
  }

  /// Returns the piece that the player stands on or slides along, other than the ground.
  std::optional<Support> find_solid_support(double gap) {
    context_.surroundings.cover(world_, to_.frame, to_.motion.position, to_.motion.position, 2.0);
    std::optional<Support> found;
    const glm::dvec3 center = up_ * Object::player_radius;
    context_.surroundings.for_each_piece(
        world_, to_.motion.position, center, {}, Object::player_radius + gap, [](const Object&) { return true; },
        [&](const Convex& piece, const ObjectId& id) {
          const SurfaceDistance surface = piece.gap(center);
          const double level = glm::dot(surface.normal, up_);
          if (surface.distance > Object::player_radius + gap || (gap <= standing_gap && level < 0.1)) return;
          if (!found || found->steep) found = {id.is_scatter() ? ObjectId{} : id, level < min_level_cosine};
        });
    return found;
  }

  [[nodiscard]] bool is_ground_steep() const {
    constexpr double span = 0.4;
    const glm::dmat3 axes = axes_around(up_);
    const Site center = site();
    std::array<Site, 4> sites;
    for (int k = 0; k < 4; ++k) sites.at(k) = ground().shape().moved(center, axes[k / 2] * (k % 2 == 0 ? span : -span));
    const std::vector<double> heights = ground().heights(sites);
    const double gradient = std::hypot(heights[0] - heights[1], heights[2] - heights[3]) / (2.0 * span);
    return 1.0 / std::hypot(1.0, gradient) < min_level_cosine;
  }

  /// Also adds to the momentum what the support can give.
  std::optional<Support> find_support() {
    const bool on_ground = height_ - ground_height_ <= standing_gap;
    const double limit = speed_limit_at(abilities_, height_);
    const bool is_slow = glm::length(way_) <= 1.5 * protocol::tick_seconds * limit;
    // This is the usual case, in which nothing else can matter.
    const bool descends_steeply = from_height_ - height_ > 0.6 * glm::length(way_);
    if (on_ground && is_slow && !before_.flight && state_.momentum == 0.0 && !descends_steeply) return Support();

    std::optional<Support> support;
    if (const std::optional<Trails::Touch> touch = context_.trails.touch(to_, up_)) {
      state_.momentum = std::max(state_.momentum, touch->speed);
      support = {.object = touch->object, .lift = touch->lift};
    }
    if (to_.frame.spinning && ground().shape().contains(site()) && ground_height_ > -HUGE_VAL) {
      const Water water = ground().water(site());
      if (water.is_wet() && height_ <= water.level + standing_gap) {
        state_.momentum = std::max<double>(state_.momentum, glm::length(water.flow));
        if (!support && (!on_ground || water.depth() > 1.0)) support = {.water = true};
      }
    }
    if (!support && on_ground) support = {.steep = is_ground_steep()};
    return support ? support : find_solid_support(standing_gap);
  }

  /// Returns the deceleration that the player's feet give it at the least.
  [[nodiscard]] double braking_here(const Support& support) const {
    if (support.water) return braking / 10;
    if (support.object || ground().definition().materials == standard_materials() || ground_height_ == -HUGE_VAL)
      return braking;
    const double friction =
        ground().definition().materials->at(static_cast<int>(ground().surface(site()).type)).friction;
    return braking * std::pow(std::min(friction / SurfaceMaterial::usual_friction, 1.0), 1.5);
  }

  void check_near_ground() {
    const auto is_above = [&](const Ground& old) { return height_ >= old.height(site()) - ground_tolerance; };
    if (!(height_ >= ground_height_ - ground_tolerance) && !context_.history.any_recent(to_.frame.body, is_above))
      refuse("that is underground");

    const std::optional<Support> support = find_support();
    const bool is_steady = support && !support->steep && !before_.flight;
    const double gravity = is_steady ? 0.0 : gravity_at(world_, to_);
    state_.fall_energy += 2.0 * gravity * (from_height_ - height_);
    // A slope turns the speed of a fall in any direction.
    const bool glances =
        support ? support->steep
                : fall_speed() > 3.0 && ((height_ - ground_height_ < glancing_height && is_ground_steep()) ||
                                         find_solid_support(1.5).value_or(Support()).steep);
    if (glances) {
      state_.momentum = std::sqrt(std::max(state_.momentum * state_.momentum + state_.fall_energy, 0.0));
      state_.fall_energy = 0.0;
    }
    const double travel = charge_for_speed(state_.momentum, state_.momentum + fall_speed() + abilities_.jump_speed);
    // The player's own time cannot be seen, but each move stands for a tick of it, and for as long as it takes.
    const double seconds = std::max(travel, std::min(protocol::tick_seconds, elapsed_));
    const bool is_pushed = state_.at < state_.pushed_until;
    if (!support) return check_flight(gravity, is_pushed ? 0.0 : seconds);

    if (before_.flight)
      verdict_.landing = {std::max(before_.flight->peak - height_, 0.0), support->object, support->water};
    state_.flight.reset();
    state_.momentum = support->water ? std::hypot(state_.momentum, fall_speed()) : state_.momentum;
    state_.fall_energy = 0.0;
    if (is_pushed) return;
    state_.lift = support->steep ? state_.momentum : support->lift;
    if (!support->steep && state_.momentum > 0.0)
      state_.momentum = std::max(state_.momentum - braking_here(*support) * seconds, 0.0);
  }

  void check_flight(double gravity, double seconds) {
    const double net_gravity = gravity - abilities_.jetpack;
    if (!state_.flight) state_.flight = take_off(from_height_, abilities_.jump_speed + state_.lift, net_gravity);
    MoveState::Flight& flight = *state_.flight;
    flight.peak = std::max(flight.peak, height_);
    if (!flight.since) flight.since = state_.at;
    if (abilities_.flying || net_gravity < 0.05 * gravity || state_.momentum > max_judged_speed) {
      // If that changes, the fall starts here.
      const MoveState::Flight anew = take_off(height_, abilities_.jump_speed + state_.momentum, net_gravity);
      flight = {flight.peak, anew.ceiling, anew.rising_seconds, 0.0, state_.at};
      return;
    }
    const double before = flight.seconds;
    flight.seconds = std::max(before + seconds, net::seconds_between(*flight.since, state_.at) - max_hanging_seconds);
    if (flight.seconds > flight.rising_seconds) {
      const double density = air_density(world_.bodies[to_.frame.body], height_);
      // A player has about a square meter of area, and a drag coefficient of about 1.
      const double terminal = std::sqrt(2.0 * Object::player_mass * net_gravity / (density + 1e-9));
      const double start = std::max(before, flight.rising_seconds);
      const double speed = min_gravity_share * net_gravity * ((start + flight.seconds) / 2 - flight.rising_seconds);
      const double bounce = state_.momentum * state_.momentum / (2.0 * net_gravity);
      flight.ceiling = std::min(flight.ceiling, from_height_ + jump_slack + bounce) -
                       std::min(speed, min_terminal_share * terminal) * (flight.seconds - start);
    }
    if (height_ <= flight.ceiling) return;
    verdict_.defies_gravity = verdict_.violation.empty();
    refuse("players cannot fly here");
  }

  /// Returns the seconds between two moves in space. Without the client's word, the distance covered shows them.
  [[nodiscard]] double coasting_seconds() const {
    if (state_.last.time && before_.last.time) return seconds_of(*state_.last.time - *before_.last.time);
    const double square = glm::dot(from_.velocity, from_.velocity);
    return square > 2500.0 ? std::clamp(glm::dot(way_, from_.velocity) / square, 0.0, state_.banked_seconds) : elapsed_;
  }

  void check_in_space() {
    state_.flight.reset();
    state_.fall_energy = state_.lift = 0.0;
    const double own_speed =
        std::min(speed_limit_at(abilities_, height_), 10.0) + abilities_.jump_speed + abilities_.jetpack;
    const double seconds = coasting_seconds();
    const Motion expected = after_free_fall(world_.ephemeris(), to_.frame, from_, seconds);
    const double change = glm::distance(expected.velocity, to_.motion.velocity);
    const double stray = glm::distance(expected.position - Position{}, to_.motion.position - Position{});
    const double gained = std::max(seconds, 0.0);
    const bool is_pushed = state_.at < state_.pushed_until;
    state_.spare_velocity = std::min(state_.spare_velocity + (1.1 * abilities_.jetpack + 0.02) * gained,
                                     is_pushed ? HUGE_VAL : own_speed + abilities_.jetpack * gained) -
                            change;
    state_.spare_distance = std::min(state_.spare_distance + path_slack_rate * gained, path_slack) -
                            std::max(stray - change * std::abs(seconds), 0.0);
    const bool falls_freely = state_.spare_velocity >= 0.0 && state_.spare_distance >= 0.0;
    state_.coasts = state_.last.time && (falls_freely || glm::length(to_.motion.velocity) > max_judged_speed);
    const std::optional<Trails::Touch> touch = context_.trails.touch(to_, up_);
    // Two frames agree on a pose only at its own time, which is not known exactly.
    const bool changes_frame = before_.last.pose.frame != to_.frame;
    const bool is_held = touch || changes_frame || find_solid_support(1.5);
    state_.spare_velocity = is_held ? std::max(own_speed, state_.spare_velocity) : std::max(state_.spare_velocity, 0.0);
    state_.spare_distance = is_held ? path_slack : std::max(state_.spare_distance, 0.0);
    if (falls_freely) {
      state_.momentum = glm::length(to_.motion.velocity);
      if (!state_.last.time) state_.banked_seconds = std::max(state_.banked_seconds - seconds, 0.0);
      return;
    }
    state_.momentum =
        std::max({state_.momentum, touch ? touch->speed : 0.0, changes_frame ? glm::length(expected.velocity) : 0.0});
    if (!changes_frame || stray > glm::length(to_.motion.position - Position{}) / 100)
      charge_for_speed(state_.momentum, state_.momentum + abilities_.jump_speed);
    if (is_held || abilities_.flying) return;
    verdict_.defies_gravity = verdict_.violation.empty();
    refuse("players cannot fly here, and there is nothing to push against");
  }

  const MoveContext& context_;
  const World& world_;
  const Abilities& abilities_;
  const MoveState& before_;
  MoveVerdict verdict_;
  MoveState& state_;
  protocol::Pose& to_;
  double ground_height_;
  double elapsed_ = 0.0;
  Motion from_;  ///< The last accepted motion, in the frame of the move.
  glm::dvec3 way_{0.0};
  glm::dvec3 up_{0.0};
  double height_ = 0.0;
  double from_height_ = 0.0;
};

}  // namespace

MoveVerdict check_move(const MoveContext& context, const MoveState& state, const Move& move, double ground_height) {
  // NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): the verdict refers to nothing but a literal.
  return MoveCheck(context, state, move, ground_height).run();
}

MoveState placed_state(const World& world, const Abilities& abilities, const protocol::Pose& pose,
                       const protocol::Ride& ride) {
  const glm::dvec3& velocity = pose.motion.velocity;
  MoveState state{.last = {pose, world.time, ride},
                  .momentum = glm::length(velocity),
                  .lift = std::max(glm::dot(velocity, up_at(world, pose)), 0.0)};
  if (is_in_space(world.ephemeris(), pose.frame, pose.motion)) {
    state.coasts = !ride.carrier && velocity != glm::dvec3(0.0);
  } else if (const double height = height_of(world, pose);
             height - ground_heights(world, {&pose, 1})[0] > standing_gap) {
    state.flight = take_off(height, abilities.jump_speed + state.lift, gravity_at(world, pose) - abilities.jetpack);
  }
  return state;
}

void allow_push(const World& world, MoveState& state, const glm::dvec3& velocity) {
  const protocol::Pose& pose = state.last.pose;
  const double lift = std::max(glm::dot(velocity, up_at(world, pose)), 0.0);
  state.momentum += glm::length(velocity);
  state.spare_velocity = std::min(state.spare_velocity, 100.0) + glm::length(velocity);
  state.lift += lift;
  state.pushed_until = net::Clock::now() + push_delay;
  if (!state.flight) return;
  // The push comes on top of whatever speed the player had, which would have taken it no higher than the ceiling.
  MoveState::Flight& flight = *state.flight;
  const double gravity = gravity_at(world, pose);
  const double height = std::max(height_of(world, pose), flight.ceiling);
  const MoveState::Flight renewed =
      take_off(height, state.lift + std::sqrt(2.0 * gravity * (height - height_of(world, pose))), gravity);
  flight = {flight.peak, renewed.ceiling, renewed.rising_seconds, 0.0, state.pushed_until};
}

}  // namespace stillpoint::engine::server
