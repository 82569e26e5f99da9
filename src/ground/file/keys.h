#pragma once

#include "base/toml_table.h"
#include "ground/file/document.h"
#include "ground/file/ground_file.h"
#include "ground/landforms/place_keys.h"
#include "ground/viewpoint.h"

// The readers of the parts of a world file that describe bodies and places. docs/world-file.md lists the keys. Each
// reader checks what it reads, and throws an `Error` with the file, the line and how to fix the mistake. A parameter
// named `so_far` or `earlier` holds what the file has defined up to that point.
namespace stillpoint::engine::world_file {

inline constexpr Limits height_limits{-max_height, max_height};
inline constexpr Limits share_limits{0.0, 1.0};
inline constexpr Limits any_finite{-1.7e308, 1.7e308};

/// Checks the file's `format`, and returns its outermost table.
Table top_table(Document& document);
std::vector<Body> read_bodies(const Document& document, const Table& file, Simd simd, const GroundFiles& files);

/// If a body names a preset, merges the keys of that preset's body into it.
void fill_from_preset(toml::node& body);

/// Reads the name of one signal, or a table of names and weights.
Sum read_sum(const Value& value, const std::vector<Layer>& earlier);
std::vector<Mask> read_masks(const Table& table, const GroundDefinition& so_far);
/// Returns whether a name is reserved for a built-in signal or a mark, so that no layer may have it.
bool is_signal_name(std::string_view name);

/// Reads the key `seed` of a layer or a scatter rule, which is a whole number or a text.
void read_seed(const Table& table, std::optional<std::int64_t>& number, std::string& text);
/// Returns a new object of the kind that a layer names, with its keys still at their defaults.
std::shared_ptr<terrain::LayerKind> read_layer_kind(const Value& layer);
/// Returns whether a kind, which may be null, is an `OverlayKind`.
bool is_overlay(const terrain::LayerKind* kind);
bool layer_has_key(const terrain::LayerKind& kind, std::string_view key);
Layer read_layer(const Value& value, const GroundDefinition& so_far, const GroundFiles& files);
/// Returns whether an entry of `layer` is an edit, or a `Document`'s placeholder for some.
bool is_edit(const Value& layer);
/// Reads a pad, a road, a stroke or a clearing. Without a `kind`, it is one of the first two.
EditRequest read_edit(const Value& value, const GroundDefinition& so_far);
/// Reads the `[[material]]` entries of a file.
std::shared_ptr<const Materials> read_materials(const Table& file, const GroundFiles& files);
/// Reads the name of a material.
SurfaceType read_surface_type(const Value& value, const Materials& materials);
WaterArea read_water(const Value& value, const GroundDefinition& so_far);
/// Throws an `Error` if the water of one of the ground's areas would stand as a wall at the area's edge.
void check_water(const Value& value, const Ground& ground, const WaterArea& area);
MaterialLayer read_material_layer(const Value& value, const GroundDefinition& so_far, const GroundFiles& files);
/// Returns one rule for each size class of the entry.
std::vector<ScatterRule> read_scatter(const Value& value, const GroundDefinition& so_far, const GroundFiles& files);
/// Reads the keys `model`, `scale` and `collider` of a rule whose `size` has been read, and sets its size in meters.
void read_scatter_models(const Table& table, const GroundFiles& files, ScatterRule& rule);
/// Reads one number, or the two ends of a range.
Range read_range(const Value& value, Limits limits, std::string_view example);
/// Reads a color such as "#c2b280", and returns it as sRGB from 0 to 1.
glm::vec3 read_color(const Value& value);

glm::dvec3 read_vector(const Value& value, Limits limits, std::string_view example);
Position read_position(const Value& value);
Appearance read_appearance(const Table& table, const GroundDefinition& definition);
/// Reads one body. Its edits take their sequence numbers from `last_edit`, which counts across all bodies.
Body read_body(const Document& document, const Value& value, const std::vector<Body>& earlier, std::uint64_t& last_edit,
               const std::optional<Sun>& sun, const std::shared_ptr<const Materials>& materials, Simd simd,
               const GroundFiles& files);

/// Returns the index of the body that a value names.
std::size_t read_body_name(const Value& value, const std::vector<Body>& bodies);

/// Reads the keys `at` and `above`, or `position`. The default is 2 m above the surface at latitude and longitude 0.
Place read_place(const Table& table, const Body& body);
/// Reads the keys `heading`, `pitch` and `roll`.
Attitude read_attitude(const Table& table);
std::vector<Viewpoint> read_viewpoints(const Table& file, const std::vector<Body>& bodies);

}  // namespace stillpoint::engine::world_file
