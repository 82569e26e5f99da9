// The C API's appearances, reference shaders and sceneries.

#include "stillpoint/scenery.h"

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

// NOLINTBEGIN(readability-identifier-naming)
struct stillpoint_scenery {
  Scenery scenery;
  // These are the lists of the most recent frame.
  std::vector<stillpoint_texture_info> textures{};
  std::vector<stillpoint_texture_upload> uploads{};
  std::vector<stillpoint_uniform> uniforms{};
  std::vector<stillpoint_scenery_draw> draws{};
};
// NOLINTEND(readability-identifier-naming)

namespace {

static_assert(all_have_number(STILLPOINT_DETAIL_WAVES, DetailTexture::waves) &&
              all_have_number(STILLPOINT_DETAIL_TEXELS, detail_texels));
static_assert(all_have_number(STILLPOINT_PROGRAM_SKY, ShaderProgram::sky));
static_assert(all_have_number(STILLPOINT_TEXTURE_CUBE, TextureShape::cube));
static_assert(all_have_number(STILLPOINT_RGBA32UI, TextureFormat::rgba32ui));

int count_of(const std::vector<float>& floats, int each) { return static_cast<int>(std::ssize(floats) / each); }

stillpoint_texture_info c_struct(const TextureInfo& texture) {
  return {texture.name,
          static_cast<int>(texture.shape),
          static_cast<int>(texture.format),
          texture.width,
          texture.height,
          texture.depth,
          texture.repeats,
          texture.mipmaps};
}
stillpoint_texture_upload c_struct(const TextureUpload& upload) {
  return {upload.name,         upload.x,      upload.y,     upload.z,
          upload.width,        upload.height, upload.depth, upload.texels.data(),
          upload.texels.size()};
}
stillpoint_uniform c_struct(const Uniform& uniform) {
  return {uniform.name, uniform.components, count_of(uniform.values, uniform.components), uniform.values.data()};
}
stillpoint_scenery_draw c_struct(const SceneryDraw& draw) {
  return {static_cast<int>(draw.program), draw.mesh,   draw.attributes, count_of(draw.instances, 4 * draw.attributes),
          draw.instances.data(),          draw.nearest};
}

template <class From, class To>
const To* convert_list(const std::vector<From>& from, std::vector<To>& to) {
  to.resize(from.size());
  std::ranges::transform(from, to.begin(), [](const From& one) { return c_struct(one); });
  return to.data();
}

stillpoint_scenery_frame publish_scenery(stillpoint_scenery& handle, const SceneryFrame& frame) {
  stillpoint_scenery_frame result{.textures = convert_list(frame.textures, handle.textures),
                                  .uploads = convert_list(frame.uploads, handle.uploads),
                                  .uniforms = convert_list(frame.uniforms, handle.uniforms),
                                  .draws = convert_list(frame.draws, handle.draws),
                                  .texture_count = frame.textures.size(),
                                  .upload_count = frame.uploads.size(),
                                  .uniform_count = frame.uniforms.size(),
                                  .draw_count = frame.draws.size(),
                                  .settled = frame.settled,
                                  .coarseness = frame.coarseness,
                                  .allowed_error = frame.allowed_error};
  std::ranges::copy(frame.sunlight, result.sunlight);
  std::ranges::copy(frame.skylight, result.skylight);
  return result;
}

}  // namespace

stillpoint_status stillpoint_get_appearance(const stillpoint_world* world, int32_t body,
                                            stillpoint_appearance* appearance) {
  return guarded(appearance, [&] {
    const Appearance found = world_of(world).ground(body).appearance();
    const Air air = found.air.value_or(Air());
    const CloudLayer clouds = found.clouds.value_or(CloudLayer());
    stillpoint_appearance result{.has_air = found.air.has_value(),
                                 .has_clouds = found.clouds.has_value(),
                                 .rayleigh = to_c(air.rayleigh),
                                 .scale_height = air.scale_height,
                                 .haze = air.haze,
                                 .haze_height = air.haze_height,
                                 .ozone = air.ozone,
                                 .air_density = air.density,
                                 .cloud_cover = clouds.cover,
                                 .cloud_base = clouds.base,
                                 .cloud_depth = clouds.depth,
                                 .cloud_wind = clouds.wind,
                                 .regolith = found.regolith,
                                 .exposure = found.exposure};
    std::ranges::copy(air.haze_color, result.haze_color);
    std::ranges::copy(clouds.color, result.cloud_color);
    std::ranges::copy(found.sea.color, result.sea_color);
    std::ranges::copy(found.sea.extinction, result.sea_extinction);
    std::ranges::copy(found.fresh_water.color, result.fresh_color);
    std::ranges::copy(found.fresh_water.extinction, result.fresh_extinction);
    return result;
  });
}

stillpoint_status stillpoint_detail_texture(int32_t texture, uint8_t* texels) {
  return guarded([&] {
    std::ranges::copy(detail_texture(checked_enum("the detail texture", texture, DetailTexture::waves)),
                      non_null(texels, "texels"));
  });
}

stillpoint_status stillpoint_reference_shader(int32_t program, int32_t stage, const char** source) {
  return guarded(source, [&] {
    thread_local std::string text;
    text = reference_shader(checked_enum("the program", program, ShaderProgram::sky),
                            checked_enum("the stage", stage, ShaderStage::fragment));
    return text.c_str();
  });
}

template <>
stillpoint_scenery_options stillpoint::c::defaults() {
  const SceneryOptions standard;
  return {.pixel_error = standard.pixel_error,
          .morph_seconds = standard.morph_seconds,
          .scatter_range = standard.scatter_range,
          .memory_budget = standard.memory_budget};
}

stillpoint_status stillpoint_scenery_options_init(stillpoint_scenery_options* options, size_t size) {
  return initialize(options, size);
}

stillpoint_status stillpoint_scenery_create(const stillpoint_world* world, const stillpoint_scenery_options* options,
                                            stillpoint_scenery** scenery) {
  return guarded(scenery, [&] {
    const stillpoint_scenery_options given = read_options(options);
    return new stillpoint_scenery{
        Scenery(world_of(world), {given.body, given.pixel_error, given.morph_seconds, given.scatter_range,
                                  given.memory_budget, given.threads, poster_of(given.post_task, given.user)})};
  });
}

void stillpoint_scenery_destroy(stillpoint_scenery* scenery) { delete scenery; }

stillpoint_status stillpoint_scenery_update(stillpoint_scenery* scenery, const stillpoint_camera* camera,
                                            stillpoint_sky_state sky, double seconds, stillpoint_scenery_frame* frame) {
  return guarded(frame, [&] {
    stillpoint_scenery& handle = *non_null(scenery, "scenery");
    return publish_scenery(handle, handle.scenery.update(camera_of(camera), {from_c(sky.sun), sky.time}, seconds));
  });
}

stillpoint_status stillpoint_scenery_settle(stillpoint_scenery* scenery, const stillpoint_camera* camera,
                                            stillpoint_sky_state sky, stillpoint_scenery_frame* frame) {
  return guarded(frame, [&] {
    stillpoint_scenery& handle = *non_null(scenery, "scenery");
    return publish_scenery(handle, handle.scenery.settle(camera_of(camera), {from_c(sky.sun), sky.time}));
  });
}

stillpoint_status stillpoint_scenery_reset_textures(stillpoint_scenery* scenery) {
  return guarded([&] { non_null(scenery, "scenery")->scenery.reset_textures(); });
}

stillpoint_status stillpoint_get_scenery_mesh(int32_t number, stillpoint_scenery_mesh* mesh) {
  return guarded(mesh, [&] {
    thread_local SceneryMesh kept;
    kept = scenery_mesh(number);
    return stillpoint_scenery_mesh{0,
                                   kept.attributes,
                                   count_of(kept.vertices, 4 * kept.attributes),
                                   kept.vertices.data(),
                                   kept.indices.data(),
                                   kept.indices.size()};
  });
}
