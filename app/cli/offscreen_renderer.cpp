#include "cli/offscreen_renderer.h"

#include <future>
#include <utility>

#include <fmt/format.h>

#include "base/errors.h"

#ifdef STILLPOINT_RENDER
#include "graphics/gl/renderer.h"
#endif

namespace stillpoint::engine::app {
namespace {

/// The ray caster has no mesh, so it refuses the options that describe one.
LodOptions lod_for(const OffscreenOptions& options) {
  const DetailOptions& detail = options.detail;
  if (!options.picture.uses_ray_caster()) return detail.resolve();
  for (const OptionBase* option : std::initializer_list<const OptionBase*>{
           &detail.lod, &detail.pixel_error, &detail.view_distance, &detail.triangles, &detail.distance_priority,
           &detail.exaggerate, &options.picture.wireframe, &options.picture.levels}) {
    if (option->given)
      throw_error("{} is for a mesh, and the ray caster has none: leave it out, or use --renderer gl", option->name);
  }
  if (options.device) throw Error("--device is for OpenGL: leave it out, or use --renderer gl");
  return {.rule = LodOptions::Rule::implicit};
}

}  // namespace

OffscreenRenderer::OffscreenRenderer(const OffscreenOptions& options, World& world, bool for_sensors)
    : options_(options),
      world_(world),
      render_options_(options.picture.resolve()),
      pool_(options.command.thread_count()),
      display_(world, pool_, lod_for(options)),
      device_(fmt::format("the ray caster, on {} threads", pool_.threads())) {
  display_.set_for_sensors(for_sensors);
}

DrawList OffscreenRenderer::build_draw_list(const Camera& camera) {
  world_.time = camera.viewpoint.time.value_or(opened_at_);
  display_.transform().center_on(world_.bodies[camera.viewpoint.body].ground.shape(), camera.viewpoint);
  display_.set_sun(std::nullopt);
  if (camera.sun) display_.set_sun(world_.ephemeris().stars_from(display_.transform().frame()) * *camera.sun);
  std::future<DrawList> pending;
#ifdef STILLPOINT_RENDER
  if (!renderer_ && !options_.picture.uses_ray_caster()) {
    // A tiny picture of the coarsest patches has the driver compile its shaders while the terrain is being made.
    const DrawList warm_up = display_.frame({camera.viewpoint.fov, 5, 3}, 0.0);
    pending = std::async(std::launch::async, [&] { return display_.still(camera.lens()); });
    renderer_ = std::make_shared<Renderer>(options_.device.value());
    if (const std::string notice = renderer_->notice(); !notice.empty()) options_.command.note(notice);
    device_ = renderer_->device();
    draw(warm_up, {.color = true});
  }
#endif
  DrawList list = pending.valid() ? pending.get() : display_.still(camera.lens());
  options_.detail.note_if_coarsened(list.terrain);
  return list;
}

CameraImage OffscreenRenderer::draw(const DrawList& list, const Channels& channels, const Rows& rows,
                                    const std::optional<Pinhole>& calibration) {
#ifdef STILLPOINT_RENDER
  if (renderer_) {
    Channels rest = channels;
    // OpenGL's depth ignores the sea, so the ray caster supplies that.
    rest.color = false;
    rest.depth = channels.depth && channels.sea;
    rest.labels |= rest.depth;
    CameraImage image =
        rest.normals || rest.labels ? caster_.render(pool_, list, render_options_, rest, rows) : CameraImage();
    if (channels.color) image.color = renderer_->picture(list, render_options_, rows);
    if (!channels.depth) return image;
    const DepthPicture cast = std::exchange(image.depth, renderer_->depth(list, rows));
    for (std::size_t k = 0; k < cast.meters.size(); ++k) {
      if (image.what[k] == What::sea) image.depth.meters[k] = cast.meters[k];
    }
    return image;
  }
#endif
  return caster_.render(pool_, list, render_options_, channels, rows, calibration);
}

}  // namespace stillpoint::engine::app
