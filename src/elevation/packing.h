#pragma once

#include <cstdint>
#include <vector>

#include "files/little_endian.h"

// Square grids of integers, compressed without loss. docs/elevation.md has the format.
namespace stillpoint::engine::elevation {

/// `order` is how many times to take differences along each axis: more for a smoother grid.
void pack(std::vector<std::int32_t> grid, int side, int order, std::string& bytes);

/// Throws an `Error` for bytes that are no such grid, or that have a value outside `low` to `high`.
std::vector<std::int32_t> unpack(Fields& fields, int side, int order, std::int32_t low, std::int32_t high);

/// The same on every machine. It finds damage, and is no guard against forgery. Never zero.
std::uint64_t digest_of(std::string_view bytes);

}  // namespace stillpoint::engine::elevation
