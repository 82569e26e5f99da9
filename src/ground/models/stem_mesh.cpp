#include "ground/models/stem_mesh.h"

namespace stillpoint::engine::plants {

void add_stem(ModelPart& part, const Stem& stem, int sides, int segments, const glm::vec2& repeats) {
  const Arch& path = stem.path;
  const float length = glm::distance(path.start, path.at(0.5F)) + glm::distance(path.at(0.5F), path.end);
  // An arch lies in a plane. The rings all start from nearly that plane's normal, so the tube does not twist.
  const glm::vec3 bend = glm::cross(path.control - path.start, path.end - path.control);
  const glm::vec3 reference = bend + 1e-6F * glm::vec3(0.8F, 0.6F, 0.0F);
  add_grid(part, sides, segments + (stem.domed ? 2 : 0), [&](int side, int ring) {
    float along = fraction_of(std::min(ring, segments), segments);
    // A flared stem has most of its rings near its start.
    if (stem.flare > 0.0F) along *= 0.2F + 0.8F * along;
    const glm::vec3 tangent = path.tangent(along);
    const glm::vec3 first = glm::normalize(glm::cross(reference, tangent));
    const glm::vec3 turn = horizontal_direction(360.0 * side / sides);
    const glm::vec3 outward = first * turn.x + glm::cross(tangent, first) * turn.y;
    const float foot = std::max(1.0F - 4.0F * along, 0.0F);
    const bool recessed = stem.buttressed && side % 2 == 1;
    const float radius =
        glm::mix(stem.radius, stem.end_radius, along) + (recessed ? 0.0F : stem.radius * stem.flare * foot * foot);
    const glm::vec3 dome = horizontal_direction(45.0 * std::max(ring - segments, 0));
    const glm::vec3 normal = outward * dome.x + tangent * dome.y;
    const float light = stem.flare > 0.0F ? 1.0F - foot * (recessed ? 0.8F : 0.35F) : 1.0F;
    return shaded(path.at(along) + normal * radius, normal,
                  repeats * glm::vec2(fraction_of(side, sides), length * along + radius * dome.y), light);
  });
}

}  // namespace stillpoint::engine::plants
