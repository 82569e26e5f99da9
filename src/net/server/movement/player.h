#pragma once

#include <deque>

#include "net/server/authoritative_world.h"
#include "net/server/movement/move_check.h"
#include "net/server/movement/seat.h"

namespace stillpoint::engine::server {

/// A connected player's place in the world: the moves that its client claims, where the server has put it, what carries
/// it, and its object.
///
/// The client reports poses from its own view of the world, which is a moment old. The checks go from one such pose to
/// the next. The player's object is at the present instant instead: a rider is put on its carrier as that is now, and a
/// player in free fall is carried forward.
class Player {
 public:
  /// `riding` says whether the client understands riders, seats and pushes.
  Player(AuthoritativeWorld& authority, const Account& account, const std::string& name, const protocol::Pose& pose,
         bool returns, bool riding);
  /// Leaves the seat, and removes the player's object.
  ~Player();
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;

  [[nodiscard]] const ObjectId& id() const { return id_; }
  /// Returns null once the game has removed it.
  [[nodiscard]] const Object* object() const { return body_->object; }
  [[nodiscard]] const protocol::Pose& pose() const { return pose_; }
  [[nodiscard]] const Abilities& abilities() const { return abilities_; }
  [[nodiscard]] const std::optional<Seat>& seat() const { return seat_; }
  /// These two return whether the player has moved at all, or has been teleported, since they were last called.
  bool take_moved() { return std::exchange(moved_, false); }
  bool take_teleported() { return std::exchange(teleported_, false); }

  // ---- What the client asks for. Each throws an `Error` if it is invalid or refused. ----

  void receive(const wire::Move& message);
  /// `time` is when the pose held in the client's world.
  void travel(protocol::Pose pose, std::optional<WorldTime> time, std::string refusal);
  void take_seat(const ObjectId& vehicle, bool drives);
  void alight();

  // ---- What the game does. ----

  void set_abilities(const Abilities& abilities);
  void push(const glm::dvec3& velocity);
  /// Sends the client to wherever the game has put its object, if it has moved it.
  void follow_game();

  // ---- The parts of a tick, in order. ----

  /// Returns the oldest move that is yet to be checked, in the frame that it belongs in.
  std::optional<Move> take_move();
  MoveVerdict check(const Move& move, double ground_height);
  [[nodiscard]] const Move& last_move() const { return state_.last; }
  [[nodiscard]] std::uint32_t epoch() const { return epoch_; }
  void accept(const MoveVerdict& verdict);
  /// Puts the player back.
  void refuse(std::string_view why, bool defies_gravity);
  /// Puts the player somewhere, as the game does.
  void place(const protocol::Pose& pose);

  void before_physics();
  /// Gives a driver's vehicle its input for the next step.
  void steer();
  void after_physics();
  /// Appends the contacts with fixed objects and scatter that have begun or ended. The simulation reports the others.
  void report_contacts(std::vector<ContactEvent>& events);
  std::vector<Landing> take_landings() { return std::exchange(landings_, {}); }
  void write_update(wire::Update& update);

 private:
  [[nodiscard]] MoveContext context() {
    return {world_, authority_.trails, authority_.ground_history, abilities_, surroundings_};
  }
  /// Returns the object that carries the player, or null.
  [[nodiscard]] const Object* carrier() const;
  /// Returns the pose that the player has at the world's present time, by its last move.
  [[nodiscard]] protocol::Pose present_pose() const;
  /// Moves the player's object to a pose within `seconds`.
  void move_object(const protocol::Pose& pose, double seconds);
  /// Puts the player at a pose, and starts a new epoch so that the client's moves from the old pose are ignored.
  void recenter(const protocol::Pose& pose, const protocol::Ride& ride, wire::Centered::Reason reason);
  void leave_seat();

  AuthoritativeWorld& authority_;
  World& world_;
  const Account& account_;
  bool riding_;
  ObjectId id_;
  std::shared_ptr<const TrackedObject> body_;
  Abilities abilities_;

  protocol::Pose pose_;
  WorldTime pose_time_{};       ///< When a coasting player had that pose.
  Position recorded_position_;  ///< Where the server has left the object, so that a move by the game shows.
  bool has_new_move_ = false;
  bool moved_ = false;
  bool teleported_ = false;

  std::deque<Move> moves_;
  MoveState state_;
  Surroundings surroundings_;
  std::optional<Seat> seat_;
  std::vector<Landing> landings_;
  std::vector<ContactEvent> contacts_;
  std::uint32_t sequence_ = 0;
  std::uint32_t epoch_ = 0;

  // What the next update is to carry.
  std::optional<wire::Centered> centered_;
  std::vector<glm::dvec3> pushes_;
  std::size_t checked_pushes_ = 0;  ///< How many of them the last verdict has allowed for.
  bool abilities_changed_ = true;
  bool seat_changed_ = false;
};

}  // namespace stillpoint::engine::server
