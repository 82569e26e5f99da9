#include "graphics/scene/lamps.h"

#include <algorithm>

#include "base/space/trigonometry.h"
#include "ground/appearance.h"
#include "ground/lod/frustum.h"

namespace stillpoint::engine {

std::vector<Lamp> gather_lamps(const World& world, const WorldTransform& transform, const Eye& eye,
                               const std::function<Motion(const ObjectId&)>& shown_motion) {
  const Frustum frustum(eye);
  const Ephemeris ephemeris = world.ephemeris();
  std::vector<Lamp> lamps;
  for (const ObjectId& id : world.objects.lit()) {
    const Object& object = world.objects.at(id);
    const std::optional<Eye> own_eye = transform.eye_in(ephemeris, object.frame);
    if (!own_eye) continue;
    const Motion motion = shown_motion && object.mobility != Mobility::fixed ? shown_motion(id) : object.motion;
    const glm::dmat3 body_from_frame = eye.body_from_eye * glm::transpose(own_eye->body_from_eye);
    for (const Light& light : object.lights) {
      const glm::dvec3 offset =
          body_from_frame * (motion.position - own_eye->position + motion.rotation * vector_of(light.position));
      if (frustum.excludes(offset, light.range)) continue;
      const glm::vec3 color = decode_gamma(glm::vec3(light.color[0], light.color[1], light.color[2]));
      lamps.push_back({.offset = offset,
                       .range = static_cast<float>(light.range),
                       .axis = glm::normalize(body_from_frame * (motion.rotation * vector_of(light.direction))),
                       .cone_cosine = static_cast<float>(sin_cos(light.cone / 2).cos),
                       .intensity = color * static_cast<float>(light.intensity)});
    }
  }
  const auto brightness = [](const Lamp& lamp) {
    return glm::dot(lamp.intensity, glm::vec3(1.0F)) / (1.0F + glm::dot(lamp.offset, lamp.offset));
  };
  std::ranges::stable_sort(lamps, std::greater(), brightness);
  lamps.resize(std::min(lamps.size(), max_lamps));
  return lamps;
}

}  // namespace stillpoint::engine
