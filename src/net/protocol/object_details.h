#pragma once

#include "net/protocol/codec.h"

// The fields of a `Thing` that describe its shape beyond the three simple forms, and its part in the physics.
namespace stillpoint::engine::protocol {

/// Writes nothing for an object that has the defaults, so that such an object has the bytes that it always had.
void encode_details(const Object& object, wire::Thing& message);

/// Copies `collider` and `interaction`, which a client may set, as far as they are present.
void apply_details(Object& object, const wire::Thing& message);
/// Copies `assembly`, which only the server sets.
void apply_assembly(Object& object, const wire::Thing& message);

}  // namespace stillpoint::engine::protocol
