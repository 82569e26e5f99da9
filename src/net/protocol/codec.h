#pragma once

#include <functional>

#include <stillpoint.pb.h>

#include "world/scene/world.h"

// The engine's values as messages, and back. No message is trusted: whatever is wrong in one throws an `Error`.
namespace stillpoint::engine::protocol {

inline constexpr std::uint32_t version = 1;
inline constexpr double tick_seconds = 0.05;
inline constexpr std::size_t part_bytes = std::size_t{128} << 10;
inline constexpr int max_tiles = 32;  ///< In one `FetchTiles`.
inline constexpr std::uint32_t max_handles = 1 << 16;

// Of `Update.moves`.
inline constexpr int move_numbers = 8;
inline constexpr std::int64_t units_a_step = 64;
inline constexpr double rotation_steps = 32768.0;

struct Pose {
  Frame frame;
  Motion motion;
};

Pose pose_of(const World& world, const Viewpoint& viewpoint);
/// Its rotation, stood up on its frame's body with the same heading.
glm::dquat upright(const World& world, const Pose& pose);

/// Throws if the bytes are no such message.
void parse(std::string_view bytes, google::protobuf::MessageLite& message);
/// With a question mark for each byte that is not UTF-8, which a message's text must be.
std::string valid_text(std::string_view text);

ObjectId decode_id(std::string_view text);
std::string hash_text(std::uint64_t hash);

void encode(const Pose& pose, wire::Pose& message);
/// Its body is yet to be checked.
Pose decode(const wire::Pose& message);

/// Adds one entry of `Update.moves`, as both ends must do alike. The rotation is left as the sum that it is.
void apply_move(std::span<const std::int32_t, move_numbers> numbers, Position& position, glm::dquat& rotation);

/// `model` is its model's hash, or empty.
void encode(const Object& object, const std::string& model, wire::Thing& message);
/// Sets what anyone may ask for, and leaves the rest. A new model is only named, in `look.path`. The object is yet to
/// be checked.
void amend(Object& object, const wire::Thing& message);
/// The same, with what only the server sets.
Object decode(const wire::Thing& message);
Control decode_control(const wire::Thing& message);

void encode(std::size_t body, const Flatten& flatten, wire::Flatten& message);
Flatten decode(const wire::Flatten& message, const World& world);

void encode(const World::BodyEdit& edit, wire::Edit& message);
World::BodyEdit decode(const wire::Edit& message, const World& world);

}  // namespace stillpoint::engine::protocol
