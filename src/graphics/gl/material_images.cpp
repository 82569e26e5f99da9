#include "graphics/gl/material_images.h"

#include <bit>

#include <fmt/format.h>

#include "ground/materials/texture_axes.h"

namespace stillpoint::engine::render {
namespace {

static_assert(max_materials == 22, "material_textures.glsl has this number too");

/// All textures are scaled to one size, which is that of the largest, up to this.
constexpr int max_layer_side = 2048;

std::vector<std::size_t> textured_in(const Materials& materials) {
  std::vector<std::size_t> indices;
  for (std::size_t k = 0; k < materials.size(); ++k) {
    if (materials[k].texture || materials[k].normal_map) indices.push_back(k);
  }
  return indices;
}

std::vector<Texel> scaled_to(int side, const ImagePyramid* source, const Texel& fallback) {
  std::vector texels(static_cast<std::size_t>(side) * side, fallback);
  if (source == nullptr) return texels;
  const double width = 1.0 * std::max(source->image().width, source->image().height) / side;
  for (std::size_t k = 0; k < texels.size(); ++k) {
    const glm::vec4 color =
        source->sample((glm::dvec2(k % side, k / side) + 0.5) / static_cast<double>(side), width, {true, true});
    texels[k] = glm::round((color + source->mean() * (1.0F - color.a)) * 255.0F);
  }
  return texels;
}

}  // namespace

MaterialImages::Shares MaterialImages::upload_shares(const Shading& shading) {
  Shares shares;
  if (shading.shares.empty()) return shares;
  const std::vector<std::size_t> textured = textured_in(*shading.materials);
  const std::size_t area = shading.color.size();
  const std::size_t layers = (textured.size() + 3) / 4;
  std::vector texels(area * layers, Texel(0));
  for (std::size_t slot = 0; slot < textured.size(); ++slot) {
    const std::vector<std::uint8_t>& share = shading.shares[textured[slot]];
    if (!share.empty()) shares.present |= 1 << slot;
    for (std::size_t k = 0; k < share.size(); ++k) texels[slot / 4 * area + k][static_cast<int>(slot % 4)] = share[k];
  }
  if (shares.present == 0) return shares;
  const glm::ivec3 size(shading.columns, shading.rows, layers);
  shares.texture = make_texture(GL_TEXTURE_2D_ARRAY, GL_RGBA8, size, GL_LINEAR);
  glTextureSubImage3D(shares.texture.name(), 0, 0, 0, 0, size.x, size.y, size.z, GL_RGBA, GL_UNSIGNED_BYTE,
                      texels.data());
  return shares;
}

bool MaterialImages::prepare(const std::shared_ptr<const Materials>& materials) {
  if (std::exchange(materials_, materials) == materials) return !textured_.empty();
  textured_ = textured_in(*materials);
  images_ = {};
  if (textured_.empty()) return false;
  std::vector<const ImagePyramid*> layers;
  int largest = 1;
  for (const std::size_t index : textured_) {
    for (const auto& image : {(*materials)[index].texture, (*materials)[index].normal_map}) {
      layers.push_back(image.get());
      if (image) largest = std::max({largest, image->image().width, image->image().height});
    }
  }
  const int side = std::min(static_cast<int>(std::bit_ceil(static_cast<unsigned>(largest))), max_layer_side);
  images_ = make_texture(GL_TEXTURE_2D_ARRAY, GL_RGBA8, {side, side, layers.size()}, GL_LINEAR, std::ilogb(side) + 1);
  glTextureParameteri(images_.name(), GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) glTextureParameteri(images_.name(), axis, GL_REPEAT);
  for (int layer = 0; layer < std::ssize(layers); ++layer) {
    const std::vector<Texel> texels = scaled_to(side, layers[layer], Texel(layer % 2 == 0 ? 255 : 128));
    glTextureSubImage3D(images_.name(), 0, 0, 0, layer, side, side, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  }
  glGenerateTextureMipmap(images_.name());
  return true;
}

void MaterialImages::bind(const Program& program, const Shape& shape, const Position& eye) const {
  glBindTextureUnit(10, images_.name());
  const glm::dvec3 meters = eye - Position{};
  program.set("eye_up",
              glm::vec4(shape.flat() ? glm::dvec3(0.0, 0.0, 1.0) : meters * shape.curvature(), shape.curvature()));
  const glm::dmat3 axes = texture_axes(shape.flat() ? glm::dvec3(0.0, 0.0, 1.0) : glm::normalize(meters), false);
  program.set("region_up", glm::vec3(axes[2]));
  std::vector<glm::vec4> means;
  std::vector<glm::vec4> phases;
  for (const std::size_t index : textured_) {
    const SurfaceMaterial& material = (*materials_)[index];
    const glm::dvec3 cells = meters / material.texture_size;
    program.set(fmt::format("material_cells[{}]", means.size()).c_str(),
                glm::uvec3(glm::vec<3, std::int64_t>(glm::floor(cells))));
    means.emplace_back(material.texture ? glm::vec3(material.texture->mean()) : glm::vec3(1.0F), material.shuffle);
    phases.emplace_back(material.shuffle ? glm::fract(cells) : axes * glm::fract(cells * axes),
                        1.0 / material.texture_size);
  }
  program.set("material_means", means);
  program.set("material_phases", phases);
}

}  // namespace stillpoint::engine::render
