#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stillpoint/ground.h"
#include "stillpoint/object.h"

// What a `Server` tells its game, and asks it. See docs/rules.md.

namespace stillpoint {

/// One thing that a client or an HTTP request asks for. A game may change it, refuse it, or allow what the rules
/// refuse.
struct Request {
  enum class Kind : std::uint8_t {
    add,      ///< Adds `object`.
    change,   ///< Makes `target` into `object`.
    remove,   ///< Removes `target`, which `object` describes.
    flatten,  ///< Makes the edit in the field of the same name, as do the next two.
    brush,
    clear,
    undo,    ///< Reverts `edit`.
    travel,  ///< Teleports the player to `motion`.
    drive,   ///< Seats the player as the driver of `target`, at `motion` on that object's axes.
    ride,    ///< Does the same for a passenger.
    alight,  ///< Lets the player leave `target`, at `motion` on that object's axes.
    dock,    ///< Joins the vehicle that the player drives to `target`.
    undock,
  };
  Kind kind = Kind::add;
  std::string account{};  ///< The name of the sender's token, or of the player on a server that has no tokens.
  bool admin = false;
  ObjectId player{};  ///< This is the default id for an HTTP request.
  ObjectId target{};
  Object object{};  ///< Its `owner` counts too, so a game can give the object to anyone.
  Flatten flatten{};
  Brush brush{};
  Clearing clearing{};
  EditId edit = 0;
  Motion motion{};
  /// Why the request is refused, which the sender is told. It starts as the verdict of the world's rules, and is empty
  /// if they allow the request.
  std::string refusal{};
};

/// What has become of a request that the game allowed.
struct RequestResult {
  Request request{};  ///< The request as the game left it.
  /// An HTTP status, which is 200 once the change is saved. With any other, the change was not made, or was rolled
  /// back: for example, because a later change of its batch was refused.
  int status = 0;
  ObjectId object{};  ///< The object that was added.
  Stroke stroke{};    ///< The edit that was made, and what a brush has moved.
};

/// A move that a client claims for its player. A game may change `to`, refuse the move, or allow what the rules refuse.
struct PlayerMove {
  ObjectId player{};
  Motion from{};
  Motion to{};
  ObjectId carrier{};     ///< The moving object that the player rides on, if any.
  std::string refusal{};  ///< As in a `Request`. A refused move puts the player back.
};

/// Reports what a player has done.
struct PlayerEvent {
  enum class Kind : std::uint8_t { joined, left, message, landed };
  Kind kind = Kind::joined;
  ObjectId player{};    ///< The player's object. A name gets the same id each time that it joins.
  std::string name{};   ///< The player's name.
  std::string bytes{};  ///< For a `message`, the bytes that the client passed to `Client::send`.

  // The remaining fields are set only in a `landed` event, which ends a jump or a fall.
  double height = 0.0;  ///< How far the player has come down from its highest point, by the server's own measure.
  ObjectId object{};    ///< What it has landed on, or the default id for the ground, a rock or water.
  bool water = false;
};

/// The events since the previous tick.
struct Tick {
  double seconds = 0.0;  ///< The duration of the tick.
  std::vector<PlayerEvent> events{};
  std::vector<ContactEvent> contacts{};  ///< These include the players' contacts with objects and scatter.
  std::vector<RequestResult> results{};
};

}  // namespace stillpoint
