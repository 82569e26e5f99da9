#pragma once

#include <functional>
#include <ostream>
#include <span>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// Writes an uncompressed OpenEXR file with one float channel, named R. It calls `fill(y, row)` for each row in turn,
/// from the top.
void write_exr(const glm::ivec2& size, const std::function<void(int, std::span<float>)>& fill, std::ostream& stream);

}  // namespace stillpoint::engine
