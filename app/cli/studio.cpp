#include "cli/studio.h"

#include <future>

#include <fmt/format.h>

#include "cli/option_values.h"
#include "cli/progress.h"
#include "stillpoint/error.h"

#ifdef STILLPOINT_RENDER
#include "graphics/gl/renderer.h"
#endif

namespace stillpoint::engine::app {
namespace {

LodOptions detail_of(const Arguments& arguments) {
  if (!casts_rays(arguments)) return lod_options(arguments);
  for (const auto& [name, given] : {std::pair("--lod", arguments.lod.has_value()),
                                    {"--pixel-error", arguments.pixel_error.has_value()},
                                    {"--view-distance", arguments.view_distance.has_value()},
                                    {"--triangles", arguments.triangles.has_value()},
                                    {"--priority", arguments.priority.has_value()},
                                    {"--exaggerate", arguments.exaggerate.has_value()},
                                    {"--wireframe", arguments.wireframe},
                                    {"--levels", arguments.levels}}) {
    if (given)
      throw Error(
          fmt::format("{} is for a mesh, and the ray caster has none: leave it out, or use --renderer gl", name));
  }
  if (arguments.device) throw Error("--device is for OpenGL: leave it out, or use --renderer gl");
  return {.rule = LodOptions::Rule::implicit};
}

}  // namespace

bool casts_rays(const Arguments& arguments) {
  constexpr std::array<std::string_view, 2> renderers{"gl", "raycast"};
  const bool chosen = choice("--renderer", arguments.renderer, renderers) == 1;
#ifdef STILLPOINT_RENDER
  return chosen;
#else
  if (arguments.renderer && !chosen)
    throw Error("this build has no OpenGL: use --renderer raycast, or build with STILLPOINT_RENDER");
  return true;
#endif
}

RenderOptions render_options(const Arguments& arguments) {
  const std::int64_t samples =
      integer("--samples", arguments.samples, casts_rays(arguments) ? 1 : RenderOptions().samples, 1,
              RenderOptions::max_samples);
  return {static_cast<int>(samples), arguments.wireframe, arguments.levels, !arguments.no_shadows};
}

Studio::Studio(const Arguments& arguments, World& world)
    : arguments_(arguments),
      world_(world),
      options_(render_options(arguments)),
      pool_(thread_count(arguments)),
      display_(world, pool_, detail_of(arguments)),
      device_(fmt::format("the ray caster, on {} threads", pool_.threads())) {}

DrawList Studio::compose(const Camera& camera) {
  world_.time = camera.viewpoint.time.value_or(WorldTime{});
  display_.transform().center_on(world_.bodies[camera.viewpoint.body].ground.shape(), camera.viewpoint);
  display_.set_sun(std::nullopt);
  if (camera.sun) display_.set_sun(world_.ephemeris().stars_from(display_.transform().frame()) * *camera.sun);
#ifdef STILLPOINT_RENDER
  if (!renderer_ && !casts_rays(arguments_)) {
    // A tiny picture of the coarsest patches has the driver compile its shaders while the terrain is being made.
    const DrawList rehearsal = display_.frame({camera.viewpoint.fov, 5, 3}, 0.0);
    auto pending = std::async(std::launch::async, [&] { return display_.still(camera.lens()); });
    renderer_ = std::make_shared<Renderer>(arguments_.device);
    if (const std::string notice = renderer_->notice(); !notice.empty()) note(arguments_, notice);
    device_ = renderer_->device();
    picture(rehearsal);
    DrawList list = pending.get();
    note_budget(arguments_, list.terrain);
    return list;
  }
#endif
  DrawList list = display_.still(camera.lens());
  note_budget(arguments_, list.terrain);
  return list;
}

Picture Studio::picture(const DrawList& list, const Rows& rows, DepthPicture* depth) {
#ifdef STILLPOINT_RENDER
  if (renderer_) {
    Picture picture = renderer_->picture(list, options_, rows);
    if (depth != nullptr) *depth = renderer_->depth(list, rows);
    return picture;
  }
#endif
  return caster_.picture(list, options_, depth, rows);
}

DepthPicture Studio::depth(const DrawList& list, const Rows& rows) {
#ifdef STILLPOINT_RENDER
  if (renderer_) return renderer_->depth(list, rows);
#endif
  return caster_.depth(list, rows);
}

}  // namespace stillpoint::engine::app
