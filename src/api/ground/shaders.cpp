#include "stillpoint/shaders.h"

#include "api/ground/conversions.h"
#include "ground/models/plant_textures.h"
#include "shaders.inc"

namespace stillpoint {

std::string reference_shader(ShaderProgram program, ShaderStage stage) {
  using namespace engine::render;
  const auto index = static_cast<std::size_t>(checked_enum("the program", program, ShaderProgram::sky));
  std::string source = fmt::format(
      "// In the texture `foliage`, the layers before this one are leaves, and those after it are bark.\n"
      "const float cactus_layer = {}.0;\n",
      static_cast<int>(engine::PlantTexture::cactus_skin));
  if (checked_enum("the stage", stage, ShaderStage::fragment) == ShaderStage::vertex) {
    constexpr std::array mains{terrain_vertex_source, scatter_vertex_source, sky_vertex_source};
    return source.append(vertex_common_source).append(mains.at(index));
  }
  constexpr std::array mains{terrain_fragment_source, scatter_fragment_source, sky_fragment_source};
  // These versions of GLSL cannot name a sampler's texture unit.
  source += "#define BINDING(unit)\n";
  for (const std::string_view part :
       {atmosphere_source, detail_source, reflectance_source, water_optics_source, water_source, sea_source,
        daylight_source, clouds_source, stars_source, fragment_common_source, mains.at(index)})
    source += part;
  return source;
}

}  // namespace stillpoint
