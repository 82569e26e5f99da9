#include "ground/definition.h"

namespace stillpoint::engine {
namespace {

const Signal by_height{Signal::Source::height};
const Signal by_latitude{Signal::Source::latitude};
const Signal by_slope{Signal::Source::slope};

glm::vec3 rgb(int red, int green, int blue) { return glm::vec3(red, green, blue) / 255.0F; }

}  // namespace

std::vector<MaterialLayer> default_materials(const GroundDefinition& definition) {
  const MaterialLayer cliffs{
      .type = SurfaceType::rock, .ramp = {{0, rgb(112, 104, 96)}}, .masks = {{{{by_slope}}, 0.55, 0.8}}};
  if (!definition.sea_level) {
    return {{.type = SurfaceType::soil,
             .ramp = {{-3000, rgb(96, 82, 72)}, {0, rgb(138, 116, 94)}, {4000, rgb(176, 162, 144)}}},
            cliffs};
  }
  // A degree of latitude is as cold as 60 m of height.
  const Sum cold{{by_height}, {by_latitude, 60.0}};
  const double sea = *definition.sea_level;
  return {{.type = SurfaceType::sand, .ramp = {{0, rgb(194, 178, 140)}}},
          {.type = SurfaceType::grass,
           .over = cold,
           .ramp = {{sea + 500, rgb(66, 98, 44)}, {sea + 3000, rgb(96, 112, 58)}, {sea + 4500, rgb(126, 116, 88)}},
           .masks = {{{{by_height}}, sea + 2, sea + 6}}},
          cliffs,
          {.type = SurfaceType::snow,
           .ramp = {{0, rgb(236, 240, 245)}},
           .masks = {{cold, sea + 4900, sea + 5200}, {{{by_slope}}, 1.1, 0.8}}}};
}

const std::shared_ptr<const Materials>& standard_materials() {
  const auto material = [](std::string name, SurfaceType type, double grip, double rolling_resistance) {
    return SurfaceMaterial{
        .name = std::move(name), .pattern = type, .tire_grip = grip, .rolling_resistance = rolling_resistance};
  };
  static const auto materials = std::make_shared<const Materials>(
      Materials{material("sand", SurfaceType::sand, 0.6, 0.08), material("grass", SurfaceType::grass, 0.7, 0.04),
                material("forest", SurfaceType::forest, 0.65, 0.05), material("snow", SurfaceType::snow, 0.3, 0.05),
                material("soil", SurfaceType::soil, 0.8, 0.03), material("rock", SurfaceType::rock, 1.0, 0.015)});
  return materials;
}

glm::vec3 paint_color(const SurfaceMaterial& material) {
  static const std::array usual{rgb(194, 178, 140), rgb(80, 105, 50), rgb(56, 76, 40),
                                rgb(236, 240, 245), rgb(112, 90, 68), rgb(112, 104, 96)};
  return material.color.value_or(usual.at(static_cast<std::size_t>(material.pattern)));
}

}  // namespace stillpoint::engine
