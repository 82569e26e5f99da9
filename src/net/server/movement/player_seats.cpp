// The functions of `Player` that take and leave seats, and steer.

#include "net/server/http_error.h"
#include "net/server/movement/player.h"
#include "net/server/replication/visibility.h"

namespace stillpoint::engine::server {
namespace {

/// A player can take a seat from this many meters outside a vehicle.
constexpr double boarding_reach = 3.0;

}  // namespace

void Player::take_seat(const ObjectId& vehicle_id, bool drives) {
  if (!riding_) throw Error("a seat needs a Hello that asks for riding");
  const std::array places{pose_};
  const Object& vehicle = Visibility(authority_.local, account_, places).object(vehicle_id);
  if (object() == nullptr || vehicle.network.player || vehicle.mobility == Mobility::fixed || vehicle.parent.id)
    throw Error("that is no vehicle: it must be an object that moves by itself");
  if (drives && (!vehicle.vehicle || vehicle.mobility != Mobility::dynamic))
    throw Error("that cannot be driven: it has no mass, or no wheels, wings, engines or torque");
  const auto check_driver = [&] {
    const ObjectId& driver = world_.objects.at(vehicle_id).network.driver;
    if (drives && driver && driver != id_) throw HttpError(409, "someone else is driving that");
  };
  check_driver();
  const protocol::Ride free = Seat::find_free(world_, vehicle, *object(), drives);
  if (!free.carrier) throw HttpError(409, drives ? "someone else is driving that" : "that has no free seat");

  Proposal proposal{.kind = drives ? Request::Kind::drive : Request::Kind::ride,
                    .target = vehicle_id,
                    .pose = {vehicle.frame, {Position{} + free.position, free.rotation}}};
  if (!account_.admin) {
    const glm::dvec3 offset = (pose_.motion.position - Position{}) - (vehicle.motion.position - Position{});
    const bool is_near =
        object()->network.carrier == vehicle_id ||
        (vehicle.frame == pose_.frame && vehicle.signed_distance(offset, boarding_reach).distance <= boarding_reach &&
         !is_path_blocked(context(), pose_.frame, pose_.motion, free.on(vehicle.motion).position, vehicle_id));
    if (!is_near) proposal.refusal = fmt::format("go within {} m of it, with nothing in between", boarding_reach);
    if (!vehicle.network.owner.empty() && !authority_.ownership.owns(account_, vehicle.network.owner))
      proposal.refusal = "that is not yours: only its owner may take a seat in it";
  }
  authority_.decide(account_, id_, std::move(proposal), [&](const Proposal& decided) {
    check_driver();
    const protocol::Ride ride{vehicle_id,
                              check_length("the seat's position", decided.pose.motion.position - Position{}, 1e6),
                              check_rotation("the seat's rotation", decided.pose.motion.rotation)};
    leave_seat();
    seat_.emplace(ride, drives);
    seat_changed_ = true;
    moves_.clear();
    state_.flight.reset();
    state_.coasts = false;
    after_physics();
    steer();
  });
}

void Player::alight() {
  if (!seat_) throw HttpError(409, "you have no seat");
  const protocol::Ride seat = seat_->ride;
  authority_.decide(account_, id_,
                    {.kind = Request::Kind::alight,
                     .target = seat.carrier,
                     .pose = {pose_.frame, {Position{} + seat.position, seat.rotation}}},
                    [&](const Proposal& decided) {
                      const Object& vehicle = world_.objects.at(seat.carrier);
                      const protocol::Ride ride{
                          vehicle.id, check_length("the position", decided.pose.motion.position - Position{}, 1e6),
                          check_rotation("the rotation", decided.pose.motion.rotation)};
                      const protocol::Pose place{vehicle.frame, ride.on(vehicle.motion)};
                      // A seat of an overturned vehicle may be under the ground.
                      const protocol::Pose lifted = lifted_to_ground(world_, place);
                      recenter(lifted, lifted.motion.position == place.motion.position ? ride : protocol::Ride(),
                               wire::Centered::MOVED);
                    });
}

void Player::leave_seat() {
  if (!seat_) return;
  const Object* const vehicle = carrier();
  if (vehicle != nullptr && vehicle->network.driver == id_) {
    world_.objects.at(vehicle->id).network.driver = {};
    if (vehicle->vehicle) authority_.simulation.set_control(vehicle->id, {.brake = 1.0});
    if (vehicle->network.ghost) authority_.storage->forward_control(*vehicle, {.brake = 1.0});
  }
  seat_.reset();
  seat_changed_ = true;
}

void Player::steer() {
  const Object* const vehicle = seat_ && seat_->drives ? carrier() : nullptr;
  if (!seat_ || vehicle == nullptr || !vehicle->vehicle) return;
  const Control control = seat_->control_at(world_.time);
  world_.objects.at(vehicle->id).network.driver = id_;
  authority_.simulation.set_control(vehicle->id, control);
}

}  // namespace stillpoint::engine::server
