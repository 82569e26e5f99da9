#pragma once

#include <span>

#include "base/space/shape.h"
#include "ground/noise/simd.h"

namespace stillpoint::engine {

/// Does `Shape::site` for many places, as vector code, with the same bits and the same errors.
void find_sites(const Shape& shape, Simd simd, std::span<const Coordinates> places, std::span<Site> sites);

}  // namespace stillpoint::engine
