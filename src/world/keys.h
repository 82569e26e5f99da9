#pragma once

#include "world/document.h"
#include "world/table.h"
#include "world/world_file.h"

// The readers of a world file's parts. docs/world-file.md lists the keys.
namespace stillpoint::engine::world_file {

inline constexpr Limits height_limits{-max_height, max_height};
inline constexpr Limits share_limits{0.0, 1.0};
inline constexpr Limits any_finite{-1.7e308, 1.7e308};

/// Gives a body that names a preset the keys of that preset's body.
void fill_from_preset(toml::node& body);

/// A signal's name, or a table of names and weights. Layers are named from among `earlier`.
Sum read_sum(const Value& value, const std::vector<Layer>& earlier);
std::vector<Mask> read_masks(const Table& table, const std::vector<Layer>& earlier);
bool is_signal_name(std::string_view name);

/// Reads the key `seed` of a layer or a scatter rule, which is a whole number or a text.
void read_seed(const Table& table, std::optional<std::int64_t>& number, std::string& text);
LayerKind read_layer_kind(const Value& layer);
bool layer_has_key(LayerKind kind, std::string_view key);
Layer read_layer(const Value& value, const Recipe& so_far, const OpenElevation& open);
void read_elevation_keys(const Table& table, const Shape& shape, const OpenElevation& open, Layer& layer);
/// Also true of a placeholder for pads and roads.
bool is_flatten(const Value& layer);
Flatten read_flatten(const Value& value, const Recipe& so_far);
Coat read_coat(const Value& value, const std::vector<Layer>& layers);
Scatter read_scatter(const Value& value, const Recipe& so_far);
glm::vec3 read_color(const Value& value);

glm::dvec3 read_vector(const Value& value, Limits limits, std::string_view example);
Position read_position(const Value& value);
Place read_place(const Table& table, const Body& body);
Attitude read_attitude(const Table& table);

/// Gives the look of a model by its name and scale.
using FindLook = std::function<Look(const std::string&, double)>;
Object read_object(const Value& value, const World& world, const FindLook& find_look);
Body read_body(const Document& document, const Value& value, const World& so_far, const std::optional<Sun>& sun,
               Simd simd, const OpenElevation& open);

/// The index of the body that a value names.
std::size_t read_body_name(const Value& value, const World& world);

}  // namespace stillpoint::engine::world_file
