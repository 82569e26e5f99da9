#include "world/scene/mass_properties.h"

#include <numeric>

namespace stillpoint::engine {

std::vector<double> part_masses(const Geometry& compound, double total) {
  double left = total;
  double free_volume = 0.0;
  for (std::size_t k = 0; k < compound.parts.size(); ++k) {
    left -= compound.parts[k].mass;
    if (compound.parts[k].mass == 0.0) free_volume += compound.pieces[k].volume();
  }
  std::vector<double> masses;
  for (std::size_t k = 0; k < compound.parts.size(); ++k) {
    const double own = compound.parts[k].mass;
    masses.push_back(own > 0.0 ? own : std::max(left, 0.0) * compound.pieces[k].volume() / free_volume);
  }
  const double sum = std::reduce(masses.begin(), masses.end());
  for (double& mass : masses) mass *= sum > 0.0 ? total / sum : 0.0;
  return masses;
}

MassProperties mass_properties(const Object& object) {
  const ColliderShape& shape = object.shape;
  const Convex whole = shape.geometry ? Convex() : shape.convex().moved(object.shape_offset());
  const std::span<const Convex> pieces = shape.geometry ? shape.geometry->pieces : std::span(&whole, 1);
  const std::vector<double> masses =
      shape.form == Form::compound ? part_masses(*shape.geometry, object.mass) : std::vector{object.mass};
  MassProperties result;
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    result.center += pieces[k].center * (masses[k] / object.mass);
    result.volume += pieces[k].volume();
  }
  for (std::size_t k = 0; k < pieces.size(); ++k)
    result.inertia += (pieces[k].unit_inertia() + point_inertia(pieces[k].center - result.center)) * masses[k];
  result.center = object.center_of_mass.value_or(result.center);
  return result;
}

}  // namespace stillpoint::engine
