#include "studio.h"

#include <future>

#include "option_values.h"

namespace stillpoint::engine::app {

Studio::Studio(const Arguments& arguments, const Body& body)
    : arguments_(arguments),
      body_(body),
      options_{.wireframe = arguments.wireframe},
      pool_(thread_count(arguments)),
      display_(body, pool_, lod_options(arguments)) {
  constexpr std::array<std::string_view, 1> renderers{"gl"};
  choice("--renderer", arguments.renderer, renderers);
  options_.samples =
      static_cast<int>(integer("--samples", arguments.samples, options_.samples, 1, RenderOptions::max_samples));
}

DrawList Studio::compose(const Camera& camera) {
  // A tiny picture of the coarsest patches has the driver compile its shaders while the terrain is being made.
  std::optional<DrawList> rehearsal;
  if (!renderer_) {
    display_.transform().center_on(body_.ground.shape(), camera.viewpoint);
    rehearsal = display_.frame({camera.viewpoint.fov, 5, 3}, camera.sun, 0.0);
  }
  auto pending = std::async(std::launch::async, [&] { return camera.still(body_, display_); });
  if (rehearsal) {
    renderer_ = std::make_unique<Renderer>();
    picture(*rehearsal);
  }
  DrawList list = pending.get();
  note_budget(arguments_, list.terrain);
  return list;
}

}  // namespace stillpoint::engine::app
