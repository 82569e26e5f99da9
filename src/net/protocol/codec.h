#pragma once

#include <stillpoint.pb.h>

#include "world/scene/world.h"

// Converts the engine's values to and from the messages of stillpoint.proto. No message is trusted: a function that
// reads one throws an `Error` if it is invalid.
namespace stillpoint::engine::protocol {

inline constexpr std::uint32_t version = 1;
inline constexpr double tick_seconds = 0.05;
/// Files are fetched and saved in parts of this size.
inline constexpr std::size_t part_bytes = std::size_t{128} << 10;
inline constexpr int max_tiles = 32;  ///< The limit for one `FetchTiles`.
inline constexpr std::uint32_t max_handles = 1 << 16;

// An entry of `Update.moves` has this many numbers. It counts positions in steps of 1/1024 m, and the components of a
// rotation in steps of 1/32768.
inline constexpr int move_numbers = 8;
inline constexpr std::int64_t units_per_step = 64;
inline constexpr double rotation_steps = 32768.0;

struct Pose {
  Frame frame;
  Motion motion;
};

Pose pose_of(const World& world, const Viewpoint& viewpoint);
/// Returns a pose's rotation, tilted to stand upright on its frame's body.
glm::dquat upright(const World& world, const Pose& pose);

/// Throws an `Error` if the bytes are not a message of that type.
void parse(std::string_view bytes, google::protobuf::MessageLite& message);
template <class Message>
Message parsed(std::string_view bytes) {
  Message message;
  parse(bytes, message);
  return message;
}
/// Replaces each byte that is not valid UTF-8 with a question mark, because protobuf's strings must be UTF-8.
std::string valid_text(std::string_view text);

/// Throws `NotFound` for text that is not a valid id.
ObjectId decode_id(std::string_view text);
std::string hash_text(std::uint64_t hash);

void encode(const Pose& pose, wire::Pose& message);
/// The caller must check that the pose's body exists.
Pose decode(const wire::Pose& message);

/// Adds one entry of `Update.moves` to a pose. The server and the client both use this function, so that their sums
/// agree exactly. The rotation is not normalized.
void apply_move(std::span<const std::int32_t, move_numbers> numbers, Position& position, glm::dquat& rotation);

/// `model` is the hash of the object's model, or empty.
void encode(const Object& object, const std::string& model, wire::Thing& message);
/// Copies the fields that are present, and that a client may set, into an object. A new model is only named, in
/// `look.path`. The caller must check the resulting object.
void apply_fields(Object& object, const wire::Thing& message);
/// Decodes a whole object, including the fields that only the server sets.
Object decode(const wire::Thing& message);
Control decode_control(const wire::Thing& message);

/// An edit that is to be added to the ground of a body.
struct NewEdit {
  std::size_t body = 0;
  EditRequest request;
};
void encode(const NewEdit& edit, wire::Request& message);
/// The request must be for a pad, a road, a stroke or a clearing.
NewEdit decode_edit(const wire::Request& message, const World& world);

/// These convert what a stroke has moved, without the edit's id.
void encode(const Stroke& stroke, wire::Volumes& message);
Stroke decode(const wire::Volumes& message);

void encode(const World::BodyEdit& edit, wire::Edit& message);
World::BodyEdit decode(const wire::Edit& message, const World& world);

}  // namespace stillpoint::engine::protocol
