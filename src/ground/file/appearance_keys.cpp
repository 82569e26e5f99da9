// Reads the keys of a body that decide how it looks: its air, its clouds and its sea.

#include <algorithm>

#include "ground/file/keys.h"

namespace stillpoint::engine::world_file {
namespace {

std::optional<Atmosphere> read_atmosphere(const Table& body, const GroundDefinition& definition) {
  Atmosphere air;
  // A small globe gets a thinner but denser atmosphere, so that the sky does not dwarf it.
  const double thinning =
      definition.shape.flat() ? 1.0 : std::min(1.0, definition.shape.radius() / (20.0 * air.scale_height));
  air.scale_height *= thinning;
  air.haze_height *= thinning;
  air.rayleigh /= thinning;
  air.haze /= thinning;

  const std::optional<Value> value = body.find("atmosphere");
  if (!value || value->node().is_boolean()) {
    return (value ? value->boolean() : definition.sea_level.has_value()) ? std::optional(air) : std::nullopt;
  }
  const Table table(*value, {"rayleigh", "scale_height", "haze", "haze_height", "haze_color", "ozone", "density"});
  constexpr Limits density_limits{0.0, 1e6};
  constexpr Limits thickness_limits{1.0, 1e6};
  if (const auto rayleigh = table.find("rayleigh"))
    air.rayleigh = read_vector(*rayleigh, density_limits, "[5.6, 13, 29]");
  table.read("scale_height", air.scale_height, thickness_limits);
  table.read("density", air.density, {0.0, 1000.0});
  table.read("haze", air.haze, density_limits);
  table.read("haze_height", air.haze_height, thickness_limits);
  if (const auto color = table.find("haze_color")) air.haze_color = read_color(*color);
  table.read("ozone", air.ozone, {0.0, 100.0});
  return air;
}

std::optional<Clouds> read_clouds(const Table& body, const Appearance& so_far) {
  const std::optional<Value> value = body.find("clouds");
  if (!value || (value->node().is_boolean() && !value->boolean())) return std::nullopt;
  if (!so_far.atmosphere) value->fail("clouds need air: add atmosphere = true");
  Clouds clouds;
  const double thinning = std::min(so_far.atmosphere->scale_height / Atmosphere().scale_height, 1.0);
  clouds.base *= thinning;
  clouds.depth *= thinning;
  if (value->node().is_boolean()) return clouds;
  const Table table(*value, {"cover", "base", "depth", "wind", "color"});
  table.read("cover", clouds.cover, share_limits);
  table.read("base", clouds.base, {0.0, 1e5});
  table.read("depth", clouds.depth, {1.0, 2e4});
  table.read("wind", clouds.wind, {-1000.0, 1000.0});
  if (const auto color = table.find("color")) clouds.color = read_color(*color);
  return clouds;
}

}  // namespace

Appearance read_appearance(const Table& table, const GroundDefinition& definition) {
  Appearance appearance{.atmosphere = read_atmosphere(table, definition)};
  appearance.clouds = read_clouds(table, appearance);
  appearance.regolith = appearance.atmosphere ? 0.0 : 0.7;
  if (const auto color = table.find("sea_color")) appearance.sea_color = read_color(*color);
  table.read("regolith", appearance.regolith, share_limits);
  table.read("exposure", appearance.exposure, {0.01, 100.0});
  return appearance;
}

}  // namespace stillpoint::engine::world_file
