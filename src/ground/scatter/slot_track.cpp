#include "ground/scatter/slot_track.h"

namespace stillpoint::engine {

SlotTrack::SlotTrack(const Shape& shape, const Site& from, const Site& to, double widest) {
  const double length = glm::distance(from.at, to.at);
  // On a small globe, the path is far from straight in face coordinates.
  const bool bent = (widest + length) * shape.curvature() > 0.05;
  for (int face = 0; face < shape.faces(); ++face) {
    std::array<glm::dvec2, 2> ends{glm::dvec2(from.at) / shape.radius(), glm::dvec2(to.at) / shape.radius()};
    if (!shape.flat()) {
      const glm::dvec3 start = face_axes(face).components(from.at);
      if (std::max(std::abs(start.x), std::abs(start.y)) - start.z > 1.5 * (widest + length)) continue;
      for (int end = 0; const glm::dvec3& seen : {start, face_axes(face).components(to.at)})
        ends[end++] = face_from_cube(glm::dvec2(seen) / std::max(seen.z, 0.01 * shape.radius()));
    }
    // `narrowest` is a lower bound on a cell's width in any direction, as a fraction of the mean. Cells are narrowest
    // at a face's edge.
    const glm::dvec2 most = glm::max(glm::abs(ends[0]), glm::abs(ends[1]));
    const double outward = std::min(std::max(most.x, most.y) + 3.0 * widest * shape.curvature(), 1.2);
    const double narrowest = shape.flat() ? 1.0 : bent ? 0.2 : 0.88 - 0.29 * outward * outward;
    const glm::dvec2 delta = (ends[1] - ends[0]) / 2.0;
    lines_[count_++] = {.face = face,
                        .from = (ends[0] + 1.0) / 2.0,
                        .delta = delta,
                        .slots_per_meter = 1.0 / (narrowest * shape.cell_width(0)),
                        .sag = glm::length(delta) * (bent ? 1.0 : 0.4 * length * shape.curvature())};
  }
}

}  // namespace stillpoint::engine
