#include "studio.h"

#include <future>

#include "option_values.h"

namespace stillpoint::engine::app {

RenderOptions render_options(const Arguments& arguments) {
  constexpr std::array<std::string_view, 1> renderers{"gl"};
  choice("--renderer", arguments.renderer, renderers);
  const std::int64_t samples =
      integer("--samples", arguments.samples, RenderOptions().samples, 1, RenderOptions::max_samples);
  return {static_cast<int>(samples), arguments.wireframe, arguments.levels, !arguments.no_shadows};
}

Studio::Studio(const Arguments& arguments, World& world)
    : arguments_(arguments),
      world_(world),
      options_(render_options(arguments)),
      pool_(thread_count(arguments)),
      display_(world, pool_, lod_options(arguments)) {}

DrawList Studio::compose(const Camera& camera) {
  world_.time = camera.viewpoint.time.value_or(WorldTime{});
  display_.transform().center_on(world_.bodies[camera.viewpoint.body].ground.shape(), camera.viewpoint);
  display_.set_sun(std::nullopt);
  if (camera.sun) display_.set_sun(world_.heavens().stars_from(display_.transform().frame()) * *camera.sun);
  // A tiny picture of the coarsest patches has the driver compile its shaders while the terrain is being made.
  std::optional<DrawList> rehearsal;
  if (!renderer_) rehearsal = display_.frame({camera.viewpoint.fov, 5, 3}, 0.0);
  auto pending = std::async(std::launch::async, [&] { return display_.still(camera.lens()); });
  if (rehearsal) {
    renderer_ = std::make_unique<Renderer>();
    picture(*rehearsal);
  }
  DrawList list = pending.get();
  note_budget(arguments_, list.terrain);
  return list;
}

}  // namespace stillpoint::engine::app
