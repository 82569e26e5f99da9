#include "view/display.h"

namespace stillpoint::engine {

Setting setting_of(const Body& body) {
  const Recipe& recipe = body.ground.recipe();
  return {recipe.shape, recipe.sea_level, recipe.sea_level ? *recipe.sea_level : body.ground.sampled_range(32).low,
          body.appearance};
}

Display::Display(const Body& body, Executor& executor, const LodOptions& options)
    : setting_(setting_of(body)), terrain_(body.ground, executor, options) {}

DrawList Display::frame(const Lens& lens, const glm::dvec3& sun, double seconds) {
  const Eye eye = transform_.eye(lens);
  return {setting_, eye, sun, terrain_.update(eye, seconds)};
}

DrawList Display::still(const Lens& lens, const glm::dvec3& sun) {
  const Eye eye = transform_.eye(lens);
  return {setting_, eye, sun, terrain_.settle(eye)};
}

}  // namespace stillpoint::engine
