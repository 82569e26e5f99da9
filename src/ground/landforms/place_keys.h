#pragma once

#include "base/toml_table.h"
#include "ground/definition.h"

// Reads the values of a world file that both its general readers and some kinds of layer need.
namespace stillpoint::engine::world_file {

/// Reads a latitude and a longitude, or meters east and north on a plane. Throws an `Error` if they are off the body.
Coordinates read_coordinates(const Value& value, const Shape& shape);
/// Reads the key `at`, or the key `path` with up to `max_points`.
std::vector<Site> read_place_or_path(const Table& table, const Shape& shape, std::size_t max_points);
/// Reads pairs of numbers whose first numbers rise.
std::vector<Knot> read_knots(const Value& value, std::size_t min_size, Limits y_limits, std::string_view example);

}  // namespace stillpoint::engine::world_file
