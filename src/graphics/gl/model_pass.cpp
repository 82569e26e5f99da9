#include "graphics/gl/model_pass.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <map>

#include <fmt/format.h>

#include "formats/models/mipmaps.h"

namespace stillpoint::engine::render {
namespace {

/// The bits that select a shader variant. Each becomes a preprocessor switch in the model shaders.
enum Feature : std::uint8_t {
  shadow_only = 1,
  textured = 2,
  mapped = 4,
  clipped = 8,
  cut_out = 16,
  for_depth = 32,
  sways = 64
};

/// The wind's pattern repeats after this many meters, and after this many seconds.
constexpr double wind_period = 256.0;
constexpr double wind_seconds = 60.0;
/// The spare buffers of each size have room for at most this many instances, and number at most 64.
constexpr std::size_t max_spare_instances = 1 << 17;
/// Ground cover casts shadows only into cascades of up to this half width, in meters.
constexpr double max_cover_cascade = 30.0;

Handle upload_texture(const Texture& texture, const MipmapRule& rule) {
  const Image& image = *texture.image;
  // The mipmaps are built here, because Mesa's software renderer would have to compile a shader to generate them.
  const std::vector<Image> mipmaps = build_mipmaps(image, rule);
  const int levels = static_cast<int>(mipmaps.size()) + 1;
  Handle copy = make_texture(GL_TEXTURE_2D, rule.srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, {image.width, image.height, 1},
                             texture.nearest ? GL_NEAREST : GL_LINEAR, levels);
  for (int level = 0; level < levels; ++level) {
    const Image& mip = level == 0 ? image : mipmaps[level - 1];
    glTextureSubImage2D(copy.name(), level, 0, 0, mip.width, mip.height, GL_RGBA, GL_UNSIGNED_BYTE, mip.texels.data());
  }
  constexpr std::array<GLint, 3> wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  glTextureParameteri(copy.name(), GL_TEXTURE_WRAP_S, wraps.at(static_cast<int>(texture.wrap[0])));
  glTextureParameteri(copy.name(), GL_TEXTURE_WRAP_T, wraps.at(static_cast<int>(texture.wrap[1])));
  return copy;
}

int features_of(const Material& material, bool dissolves, ModelPass::Target target) {
  const auto has = [](const Texture& texture) { return texture.image != nullptr; };
  const bool see_through = material.alpha != Material::Alpha::opaque;
  if (target == ModelPass::Target::depth && see_through) return textured | clipped | for_depth;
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
  program.set("material_factors", glm::vec4(material.roughness, material.metallic, bumpy ? material.normal_scale : 0.0F,
                                            material.occlusion_strength));
  std::array<glm::vec4, std::size_t{2} * Material::slots> transforms{};
  for (std::size_t slot = 0; slot < Material::slots; ++slot) {
    const Texture& texture = material.textures[slot];
    transforms[2 * slot] = {glm::vec2(texture.transform[0]), glm::vec2(texture.transform[1])};
    transforms[2 * slot + 1] = {glm::vec2(texture.transform[2]), texture.second_uv, 0.0F};
  }
  program.set("uv_transforms", transforms);
  // A negative cutoff selects alpha blending, which is approximated by discarding samples.
  program.set("cutoff", material.alpha == Material::Alpha::mask    ? material.cutoff
                        : material.alpha == Material::Alpha::blend ? -1.0
                                                                   : 0.0);
  program.set("material_flags", glm::vec4(material.foliage, material.stone, material.tinted, material.bark));
}

/// The wind blows toward the east, as the clouds drift.
void set_wind(const Program& program, const DrawList& list, const glm::dvec3& up, double flexibility) {
  const glm::dvec3 east = glm::cross(glm::dvec3(0.0, 1e-3, 1.0), up);
  const Position& eye = list.eye.position;
  constexpr auto period = static_cast<std::int64_t>(wind_period * Position::units_per_meter);
  program.set("wind", glm::vec3(east * (flexibility / (glm::length(east) + 1e-9))));
  program.set("wind_period", wind_period);
  program.set("wind_phases", glm::vec4(glm::dvec3(eye.x % period, eye.y % period, eye.z % period) / double{period},
                                       phase_of(list.time, world_time(wind_seconds)) / 360.0));
}

}  // namespace

ModelPass::ModelPass(DrawThrottle& throttle)
    : vertex_array_(make_vertex_array({{3, GL_FLOAT, offsetof(ModelVertex, position)},
                                       {3, GL_FLOAT, offsetof(ModelVertex, normal)},
                                       {2, GL_FLOAT, offsetof(ModelVertex, uv)},
                                       {4, GL_FLOAT, offsetof(ModelVertex, color)},
                                       {4, GL_FLOAT, offsetof(Instance, offset), 1},
                                       {4, GL_FLOAT, offsetof(Instance, rotation), 1},
                                       {3, GL_FLOAT, offsetof(Instance, scale), 1},
                                       {4, GL_UNSIGNED_BYTE, offsetof(Instance, tint), 1},
                                       {2, GL_FLOAT, offsetof(Instance, dissolve), 1},
                                       {2, GL_FLOAT, offsetof(ModelVertex, second_uv)}})),
      throttle_(throttle) {
  glVertexArrayBindingDivisor(vertex_array_.name(), 1, 1);
  white_ = std::make_shared<Handle>(upload_texture({std::make_shared<Image>(Image{1, 1, {Texel(255)}})}, {}));
}

const Program& ModelPass::program(int features) {
  if (const auto found = programs_.find(features); found != programs_.end()) return found->second;
  const std::string switches = fmt::format(
      "#define SHADOW {}\n#define TEXTURED {}\n#define MAPPED {}\n#define CLIPPED {}\n"
      "#define CUT_OUT {}\n#define FOR_DEPTH {}\n#define SWAYS {}\n",
      features & shadow_only, features & textured, features & mapped, features & clipped, features & cut_out,
      features & for_depth, features & sways);
  Program variant({switches, origin_source, wind_source, model_vertex_source}, {switches, model_fragment_source});
  return programs_.emplace(features, std::move(variant)).first->second;
}

const std::vector<ModelPass::Part>& ModelPass::uploaded(const std::shared_ptr<const Model>& model) {
  return models_.get(model, [&] {
    std::map<std::tuple<const Image*, std::array<Texture::Wrap, 2>, bool, MipmapRule>, std::shared_ptr<const Handle>>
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
        std::shared_ptr<const Handle>& copy = textures[{texture.image.get(), texture.wrap, texture.nearest, rule}];
        if (!copy) copy = texture.image ? std::make_shared<Handle>(upload_texture(texture, rule)) : white_;
        part.textures[slot] = copy;
      }
    }
    return parts;
  });
}

const Handle& ModelPass::uploaded(const InstanceBatch& batch) {
  const auto make = [&]() -> InstanceBuffer {
    const std::span bytes = std::as_bytes(std::span(*batch.instances));
    const auto size_class = static_cast<std::size_t>(std::bit_width(batch.instances->size()));
    if (size_class >= spare_buffers_.size()) return {make_buffer(bytes), size_class};
    std::vector<Handle>& spares = spare_buffers_[size_class];
    if (spares.empty()) spares.push_back(make_buffer(std::vector<std::byte>(sizeof(Instance) << size_class)));
    InstanceBuffer filled{std::move(spares.back()), size_class};
    spares.pop_back();
    glNamedBufferSubData(filled.buffer.name(), 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
    return filled;
  };
  return instances_.get(batch.instances, make).buffer;
}

void ModelPass::upload(const DrawList& list) {
  for (const std::vector<InstanceBatch>* batches : {&list.batches, &list.ground_cover}) {
    for (const InstanceBatch& batch : *batches) {
      uploaded(batch.model);
      uploaded(batch);
    }
  }
}

void ModelPass::end_frame(bool realtime) {
  models_.evict(UINT64_MAX);
  instances_.evict(idle_limit(realtime), [&](InstanceBuffer unused) {
    if (!realtime || unused.size_class >= spare_buffers_.size()) return;
    std::vector<Handle>& spares = spare_buffers_[unused.size_class];
    if (spares.size() < max_spare_instances >> std::max<std::size_t>(unused.size_class, 11))
      spares.push_back(std::move(unused.buffer));
  });
}

void ModelPass::draw_batch(const InstanceBatch& batch, std::size_t level, Target target, int samples,
                           const glm::mat4& projection, const DrawList& list) {
  const std::vector<Part>& parts = uploaded(batch.model);
  const GLuint array = vertex_array_.name();
  glVertexArrayVertexBuffer(array, 1, uploaded(batch).name(), 0, sizeof(Instance));
  const Shape& shape = list.body.shape;
  const Location eye = shape.locate(list.eye.position);
  // A batch stands still where its motion would be under a pixel.
  const bool swaying = list.windy && target != Target::depth && batch.flexibility > 0.0F &&
                       batch.flexibility * batch.largest * list.eye.lens.focal_length() > batch.nearest;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const ModelPart& source = batch.model->parts[k];
    if (source.levels[level].empty()) continue;
    const Program& shader =
        program(features_of(source.material, batch.model->errors.size() > 1, target) | (swaying ? sways : 0));
    use_with_origin(shader, vertex_array_, list, projection);
    shader.set("anchor", glm::vec4(batch.anchor, batch.range));
    shader.set("growth", batch.growth);
    shader.set("max_spread", target == Target::depth ? 1.0 : batch.max_spread);
    shader.set("upright", batch.upright ? 1.0 : 0.0);
    if (swaying) set_wind(shader, list, shape.up(eye.site), batch.flexibility);
    shader.set("pixel_samples", static_cast<double>(samples));
    shader.set("eye_up",
               glm::vec4(shape.up(eye.site), shape.flat() ? 0.0 : 1.0 / std::max(shape.radius() + eye.height, 1.0)));
    shader.set("eye_height", eye.height - list.body.sea_level.value_or(0.0));
    set_material(shader, source.material);
    for (GLuint slot = 0; slot < Material::slots; ++slot) glBindTextureUnit(slot, parts[k].textures[slot]->name());
    (source.material.double_sided || target == Target::shadow ? glDisable : glEnable)(GL_CULL_FACE);
    glVertexArrayVertexBuffer(array, 0, parts[k].vertices.name(), 0, sizeof(ModelVertex));
    glVertexArrayElementBuffer(array, parts[k].indices.name());
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    const auto* const start = reinterpret_cast<const void*>(parts[k].starts[level] * sizeof(std::uint32_t));
    glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(source.levels[level].size()), GL_UNSIGNED_INT, start,
                            batch.count);
    throttle_.add(list, std::ssize(source.levels[level]) / 3 * batch.count);
  }
  glEnable(GL_CULL_FACE);
}

void ModelPass::draw(const DrawList& list, const Viewport& viewport, Target target, bool wireframe) {
  const Frustum frustum = viewport.frustum(list.eye);
  const glm::mat4 projection = viewport.projection(list.eye);
  glPolygonMode(GL_FRONT_AND_BACK, wireframe ? GL_LINE : GL_FILL);
  for (const InstanceBatch& batch : list.batches) {
    if (batch.in_view && !frustum.excludes(batch.anchor, batch.radius))
      draw_batch(batch, target == Target::depth && batch.finest_in_depth ? 0 : batch.level, target, viewport.samples,
                 projection, list);
  }
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void ModelPass::draw_ground_cover(const DrawList& list, const Viewport& viewport) {
  for (const InstanceBatch& batch : list.ground_cover)
    draw_batch(batch, batch.level, Target::picture, viewport.samples, viewport.projection(list.eye), list);
}

void ModelPass::draw_ground_cover_shadows(const DrawList& list, const ShadowCascade& cascade) {
  if (cascade.half_width > max_cover_cascade) return;
  for (const InstanceBatch& batch : list.ground_cover) {
    // Distant tufts hide their own shadows, and those of grass, which is what spreads, are too thin to show.
    const int coarsest = static_cast<int>(batch.model->errors.size()) - 1;
    const bool first = cascade.half_width < max_cover_cascade / 2;
    if (batch.level == coarsest || (batch.max_spread > 1.0F && batch.level > 0)) continue;
    draw_batch(batch, first ? 1 : coarsest, Target::shadow, 1, cascade.projection(), list);
  }
}

void ModelPass::draw_shadows(const DrawList& list, const ShadowCascade& cascade) {
  for (const InstanceBatch& batch : list.batches) {
    const float size = batch.largest * batch.model->bounding_radius();
    // A batch far outside the cascade could shade it only under a very low sun.
    if (size < 2.0 * cascade.texel || batch.nearest > 2.0 * cascade.half_width + 3.0 * size) continue;
    if (!cascade.may_be_shadowed_by(batch.anchor, batch.radius)) continue;
    const std::vector<float>& errors = batch.model->errors;
    std::size_t level = batch.level;
    while (level + 1 < errors.size() && errors[level + 1] * batch.largest < 2.0 * cascade.texel) ++level;
    draw_batch(batch, level, Target::shadow, 1, cascade.projection(), list);
  }
}

}  // namespace stillpoint::engine::render
