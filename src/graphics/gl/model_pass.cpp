#include "graphics/gl/model_pass.h"

#include <algorithm>
#include <cstddef>
#include <map>

#include <fmt/format.h>

#include "formats/models/mipmaps.h"
#include "graphics/gl/geometry.h"

namespace stillpoint::engine::render {
namespace {

constexpr std::string_view model_vertex_source =
#include "model_vertex.glsl.inc"
    ;
constexpr std::string_view model_fragment_source =
#include "model_fragment.glsl.inc"
    ;

/// Bits, in the order of the shaders' names for them.
enum Feature : std::uint8_t { shadow_only = 1, textured = 2, mapped = 4, clipped = 8, cut_out = 16, for_depth = 32 };

Object upload_texture(const Texture& texture, const MipmapRule& rule) {
  const Image& image = *texture.image;
  // Asked to make these, Mesa's software renderer would first compile a shader.
  const std::vector<Image> mipmaps = mipmaps_of(image, rule);
  const int levels = static_cast<int>(mipmaps.size()) + 1;
  Object copy = make_texture(GL_TEXTURE_2D, rule.srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, {image.width, image.height, 1},
                             texture.nearest ? GL_NEAREST : GL_LINEAR, levels);
  glTextureSubImage2D(copy.name(), 0, 0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE, image.texels.data());
  for (int level = 1; level < levels; ++level) {
    const Image& small = mipmaps[level - 1];
    glTextureSubImage2D(copy.name(), level, 0, 0, small.width, small.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        small.texels.data());
  }
  constexpr std::array<GLint, 3> wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  glTextureParameteri(copy.name(), GL_TEXTURE_WRAP_S, wraps.at(static_cast<int>(texture.wrap[0])));
  glTextureParameteri(copy.name(), GL_TEXTURE_WRAP_T, wraps.at(static_cast<int>(texture.wrap[1])));
  return copy;
}

int features_of(const Material& material, bool dissolves, ModelPass::Target target) {
  const auto has = [](const Texture& texture) { return texture.image != nullptr; };
  const bool see_through = material.alpha != Material::Alpha::opaque;
  if (target == ModelPass::Target::depth && material.is_dithered()) return textured | clipped | for_depth;
  const int holes = material.is_cut_out() ? cut_out : 0;
  if (target == ModelPass::Target::shadow) return shadow_only | (see_through ? textured | clipped : 0) | holes;
  const bool has_maps = std::any_of(material.textures.begin() + 1, material.textures.end(), has);
  return (has(material.textures[Material::color_map]) ? textured : 0) | (has_maps ? mapped : 0) |
         (see_through || dissolves ? clipped : 0) | holes;
}

void set_material(const Program& program, const Material& material) {
  program.set("base_color", material.color);
  program.set("emission", glm::vec4(material.emissive, material.unlit));
  const bool bumpy = material.textures[Material::normal_map].image != nullptr;
  program.set("finish", glm::vec4(material.roughness, material.metallic, bumpy ? material.normal_scale : 0.0F,
                                  material.occlusion_strength));
  std::array<glm::vec4, std::size_t{2} * Material::slots> placements{};
  for (std::size_t slot = 0; slot < Material::slots; ++slot) {
    const Texture& texture = material.textures[slot];
    placements[2 * slot] = {glm::vec2(texture.transform[0]), glm::vec2(texture.transform[1])};
    placements[2 * slot + 1] = {glm::vec2(texture.transform[2]), texture.second_uv, 0.0F};
  }
  program.set("map_placements", placements);
  // A negative cutoff is blending, which is done by leaving out samples.
  program.set("cutoff", material.alpha == Material::Alpha::mask    ? material.cutoff
                        : material.alpha == Material::Alpha::blend ? -1.0
                                                                   : 0.0);
  program.set("traits", glm::vec3(material.foliage, material.stone, material.tinted));
}

}  // namespace

ModelPass::ModelPass(Backlog& backlog) : vertex_array_(make_vertex_array()), backlog_(backlog) {
  struct Attribute {
    GLuint binding;
    GLint size;
    GLuint offset;
    GLenum type = GL_FLOAT;
  };
  const GLuint array = vertex_array_.name();
  GLuint location = 0;
  for (const auto& [binding, size, offset, type] :
       {Attribute{0, 3, offsetof(ModelVertex, position)}, Attribute{0, 3, offsetof(ModelVertex, normal)},
        Attribute{0, 2, offsetof(ModelVertex, uv)}, Attribute{0, 4, offsetof(ModelVertex, color)},
        Attribute{1, 4, offsetof(Instance, offset)}, Attribute{1, 4, offsetof(Instance, rotation)},
        Attribute{1, 3, offsetof(Instance, scale)}, Attribute{1, 4, offsetof(Instance, tint), GL_UNSIGNED_BYTE},
        Attribute{1, 2, offsetof(Instance, dissolve)}, Attribute{0, 2, offsetof(ModelVertex, second_uv)}}) {
    glVertexArrayAttribFormat(array, location, size, type, type == GL_FLOAT ? GL_FALSE : GL_TRUE, offset);
    glVertexArrayAttribBinding(array, location, binding);
    glEnableVertexArrayAttrib(array, location++);
  }
  glVertexArrayBindingDivisor(array, 1, 1);
  white_ = std::make_shared<Object>(upload_texture({std::make_shared<Image>(Image{1, 1, {Texel(255)}})}, {}));
}

const Program& ModelPass::program(int features) {
  if (const auto found = programs_.find(features); found != programs_.end()) return found->second;
  const std::string switches = fmt::format(
      "#define SHADOW {}\n#define TEXTURED {}\n#define MAPPED {}\n#define CLIPPED {}\n"
      "#define CUT_OUT {}\n#define FOR_DEPTH {}\n",
      features & shadow_only, features & textured, features & mapped, features & clipped, features & cut_out,
      features & for_depth);
  return programs_
      .emplace(features, Program({switches, origin_source, model_vertex_source}, {switches, model_fragment_source}))
      .first->second;
}

const std::vector<ModelPass::Part>& ModelPass::resident(const std::shared_ptr<const Model>& model) {
  return models_.of(model, [&] {
    std::map<std::tuple<const Image*, std::array<Texture::Wrap, 2>, bool, MipmapRule>, std::shared_ptr<const Object>>
        textures;
    std::vector<Part> parts;
    for (const ModelPart& source : model->parts) {
      Part& part = parts.emplace_back();
      std::vector<std::uint32_t> indices;
      for (const std::vector<std::uint32_t>& level : source.levels) {
        part.starts.push_back(indices.size());
        indices.insert(indices.end(), level.begin(), level.end());
      }
      if (indices.empty()) continue;
      part.vertices = make_buffer(std::as_bytes(std::span(source.vertices)));
      part.indices = make_buffer(std::as_bytes(std::span(indices)));
      for (int slot = 0; slot < Material::slots; ++slot) {
        const Texture& texture = source.material.textures[slot];
        const MipmapRule rule = mipmap_rule(source.material, static_cast<Material::Slot>(slot));
        std::shared_ptr<const Object>& copy = textures[{texture.image.get(), texture.wrap, texture.nearest, rule}];
        if (!copy) copy = texture.image ? std::make_shared<Object>(upload_texture(texture, rule)) : white_;
        part.textures[slot] = copy;
      }
    }
    return parts;
  });
}

const Object& ModelPass::resident(const Batch& batch) {
  return instances_.of(batch.instances, [&] { return make_buffer(std::as_bytes(std::span(*batch.instances))); });
}

void ModelPass::upload(const DrawList& list) {
  for (const Batch& batch : list.batches) {
    resident(batch.model);
    resident(batch);
  }
}

void ModelPass::end_frame(bool moving) {
  models_.sweep(UINT64_MAX);
  instances_.sweep(patience(moving));
}

void ModelPass::draw_batch(const Batch& batch, std::size_t level, Target target, int samples,
                           const glm::mat4& projection, const DrawList& list) {
  const std::vector<Part>& parts = resident(batch.model);
  const GLuint array = vertex_array_.name();
  glBindVertexArray(array);
  glVertexArrayVertexBuffer(array, 1, resident(batch).name(), 0, sizeof(Instance));
  const Shape& shape = list.setting.shape;
  const Location eye = shape.locate(list.eye.position);
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const ModelPart& source = batch.model->parts[k];
    if (source.levels[level].empty()) continue;
    const Program& own = program(features_of(source.material, batch.model->errors.size() > 1, target));
    use_with_origin(own, list, projection);
    own.set("anchor", glm::vec4(batch.anchor, batch.range));
    own.set("growth", batch.growth);
    own.set("pixel_samples", static_cast<double>(samples));
    own.set("eye_up",
            glm::vec4(shape.up(eye.site), shape.flat() ? 0.0 : 1.0 / std::max(shape.radius() + eye.height, 1.0)));
    own.set("eye_height", eye.height - list.setting.sea_level.value_or(0.0));
    set_material(own, source.material);
    for (GLuint slot = 0; slot < Material::slots; ++slot) glBindTextureUnit(slot, parts[k].textures[slot]->name());
    (source.material.double_sided || target == Target::shadow ? glDisable : glEnable)(GL_CULL_FACE);
    glVertexArrayVertexBuffer(array, 0, parts[k].vertices.name(), 0, sizeof(ModelVertex));
    glVertexArrayElementBuffer(array, parts[k].indices.name());
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    const auto* const start = reinterpret_cast<const void*>(parts[k].starts[level] * sizeof(std::uint32_t));
    glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(source.levels[level].size()), GL_UNSIGNED_INT, start,
                            batch.count);
    backlog_.add(list, std::ssize(source.levels[level]) / 3 * batch.count);
  }
  glEnable(GL_CULL_FACE);
}

void ModelPass::draw(const DrawList& list, const Window& window, Target target, bool wireframe) {
  const Frustum frustum = window.frustum(list.eye);
  const glm::mat4 projection = window.projection(list.eye);
  glPolygonMode(GL_FRONT_AND_BACK, wireframe ? GL_LINE : GL_FILL);
  for (const Batch& batch : list.batches) {
    if (batch.in_view && !frustum.excludes(batch.anchor, batch.radius))
      draw_batch(batch, batch.level, target, window.samples, projection, list);
  }
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void ModelPass::draw_shadows(const DrawList& list, const Cascade& cascade) {
  for (const Batch& batch : list.batches) {
    const float size = batch.largest * batch.model->reach();
    // What is far beyond the cascade would need a very low sun to reach into it.
    if (size < 2.0 * cascade.texel || batch.nearest > 2.0 * cascade.half + 3.0 * size) continue;
    if (!cascade.takes(batch.anchor, batch.radius)) continue;
    const std::vector<float>& errors = batch.model->errors;
    std::size_t level = batch.level;
    while (level + 1 < errors.size() && errors[level + 1] * batch.largest < 2.0 * cascade.texel) ++level;
    draw_batch(batch, level, Target::shadow, 1, cascade.projection(), list);
  }
}

}  // namespace stillpoint::engine::render
