#include "cli/options/picture.h"

#include "base/errors.h"

namespace stillpoint::engine::app {

LodOptions DetailOptions::resolve(bool even_level) const {
  using Rule = LodOptions::Rule;
  LodOptions options{.rule = lod.value_or(even_level || exaggerate ? Rule::bintree : Rule::screen_error),
                     .cull = !no_cull};
  const auto require = [&](Rule rule, std::string_view name) {
    if (options.rule != rule)
      throw_error("{} is for --lod {}: choose that, or leave it out", name, rule_names.at(static_cast<int>(rule)));
  };
  const auto apply = [&](const auto& option, Rule rule, auto& setting) {
    if (option) require(rule, option.name);
    setting = option.value_or(setting);
  };
  apply(pixel_error, Rule::screen_error, options.pixel_error);
  apply(view_distance, Rule::distance, options.view_distance);
  apply(triangles, Rule::bintree, options.triangles);
  apply(distance_priority, Rule::bintree, options.by_distance);
  apply(exaggerate, Rule::bintree, options.exaggeration);
  if (even_level) require(Rule::bintree, "--level");
  if (memory) options.memory_budget = *memory << 20;
  return options;
}

void DetailOptions::note_if_coarsened(const Selection& selection) const {
  if (selection.relaxed != 1.0)
    command.note("to fit the memory budget, the terrain is coarser than asked: raise --memory for more");
}

bool PictureOptions::uses_ray_caster() const {
#ifdef STILLPOINT_RENDER
  return raycast.value_or(prefers_ray_caster && prefers_ray_caster());
#else
  if (!raycast.value_or(true))
    throw Error("this build has no OpenGL: use --renderer raycast, or build with STILLPOINT_RENDER");
  return true;
#endif
}

RenderOptions PictureOptions::resolve() const {
  return {samples.value_or(uses_ray_caster() ? 1 : RenderOptions().samples), wireframe, levels, !no_shadows};
}

}  // namespace stillpoint::engine::app
