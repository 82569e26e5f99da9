#include "world/scene/mass_properties.h"

#include <numeric>

namespace stillpoint::engine {
namespace {

/// Returns the fuel in each part's tank. The first tanks are the last to empty.
std::vector<double> fuel_in_tanks(const Object& compound) {
  std::vector<double> fuels;
  double left = compound.fuel;
  for (const Part& part : compound.shape.geometry->parts) left -= fuels.emplace_back(std::min(part.fuel, left));
  return fuels;
}

}  // namespace

std::vector<double> part_masses(const Object& compound) {
  const Geometry& geometry = *compound.shape.geometry;
  const std::vector<double> fuels = fuel_in_tanks(compound);
  const double total = compound.mass - std::reduce(fuels.begin(), fuels.end());
  std::vector<double> masses;
  double free_volume = 0.0;
  for (std::size_t k = 0; k < fuels.size(); ++k) {
    masses.push_back(geometry.parts[k].mass - geometry.parts[k].fuel);
    if (masses[k] == 0.0) free_volume += geometry.pieces[k].volume();
  }
  const double left = std::max(total - std::reduce(masses.begin(), masses.end()), 0.0);
  for (std::size_t k = 0; k < masses.size(); ++k) {
    if (masses[k] == 0.0) masses[k] = left * geometry.pieces[k].volume() / free_volume;
  }
  const double sum = std::reduce(masses.begin(), masses.end());
  for (std::size_t k = 0; k < masses.size(); ++k) masses[k] = fuels[k] + (sum > 0.0 ? masses[k] * total / sum : 0.0);
  return masses;
}

std::vector<double> part_fuels(const Object& compound) {
  std::vector<double> fuels = fuel_in_tanks(compound);
  const std::vector<double> masses = part_masses(compound);
  const double in_tanks = std::reduce(fuels.begin(), fuels.end());
  const double share = std::max(compound.fuel - in_tanks, 0.0) / (compound.mass - in_tanks);
  for (std::size_t k = 0; k < fuels.size(); ++k) fuels[k] += (masses[k] - fuels[k]) * share;
  return fuels;
}

MassProperties mass_properties(const Object& object) {
  const ColliderShape& shape = object.shape;
  const Convex whole = shape.geometry ? Convex() : shape.convex().moved(object.shape_offset());
  const std::span<const Convex> pieces = shape.geometry ? shape.geometry->pieces : std::span(&whole, 1);
  const std::vector<double> masses = shape.form == Form::compound ? part_masses(object) : std::vector{object.mass};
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
