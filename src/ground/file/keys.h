#pragma once

#include "base/toml_table.h"
#include "ground/file/document.h"
#include "ground/file/ground_file.h"

// The readers of a world file's parts. docs/world-file.md lists the keys.
namespace stillpoint::engine::world_file {

inline constexpr Limits height_limits{-max_height, max_height};
inline constexpr Limits share_limits{0.0, 1.0};
inline constexpr Limits any_finite{-1.7e308, 1.7e308};

/// Checks the file's `format`, and returns its outermost table.
Table top_table(Document& document);
std::vector<Body> read_bodies(const Document& document, const Table& file, Simd simd, const OpenElevation& open);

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
Layer read_layer(const Value& value, const GroundDefinition& so_far, const OpenElevation& open);
void read_elevation_keys(const Table& table, const Shape& shape, const OpenElevation& open, Layer& layer);
/// Also true of a placeholder for pads and roads.
bool is_flatten(const Value& layer);
Flatten read_flatten(const Value& value, const GroundDefinition& so_far);
MaterialLayer read_material_layer(const Value& value, const std::vector<Layer>& layers);
ScatterRule read_scatter(const Value& value, const GroundDefinition& so_far);
glm::vec3 read_color(const Value& value);

glm::dvec3 read_vector(const Value& value, Limits limits, std::string_view example);
Position read_position(const Value& value);
Body read_body(const Document& document, const Value& value, const std::vector<Body>& earlier, std::uint64_t& last_edit,
               const std::optional<Sun>& sun, Simd simd, const OpenElevation& open);

/// The index of the body that a value names.
std::size_t read_body_name(const Value& value, const std::vector<Body>& bodies);

}  // namespace stillpoint::engine::world_file
