#include "ground/edits/brush.h"

#include <algorithm>

#include "base/checks.h"
#include "base/errors.h"

namespace stillpoint::engine {
namespace {

/// The materials under a stroke are sampled on a grid with about this many points along each side.
constexpr int material_samples = 9;

}  // namespace

void check_brush(const Shape& shape, const Grading& grading, double amount, double smooth) {
  check_range("the brush's radius", grading.radius, terrain::min_brush_radius, terrain::max_brush_radius(shape));
  check_range("the brush's amount", amount, -terrain::max_brush_amount, terrain::max_brush_amount);
  check_range("the brush's smoothing", smooth, 0.0, 1.0);
  if (amount == 0.0 && smooth == 0.0 && !grading.surface && !grading.color)
    throw Error("the brush does nothing: give it an amount, a smooth, a surface or a color");
}

std::shared_ptr<const Edit> accept_brush(const Ground& ground, const Brush& brush) {
  const Shape& shape = ground.shape();
  check_brush(shape, brush.grading, brush.amount, brush.smooth);
  const auto stroke =
      std::make_shared<Edit>(EditKind::brush, shape.position({shape.site(brush.where), 0.0}), brush.grading);
  stroke->grading.falloff = stroke_overhang(brush.grading.radius);
  stroke->amount = brush.amount;
  stroke->smooth = brush.smooth;
  const Range offsets =
      ground.brushes().bounds({stroke->nodes.front().center - Position{}, brush.grading.radius}).offsets;
  if (const double limit = terrain::max_brush_offset(shape);
      (brush.amount < 0.0 ? -offsets.low : offsets.high) + std::abs(brush.amount) > limit && brush.amount != 0.0)
    throw_error("brushes would move the ground there by more than the limit of {} m", limit);
  if (brush.smooth > 0.0)
    stroke->smoothing =
        terrain::smoothing_offsets(shape, *stroke, ground.heights(terrain::StrokeLattice(shape, *stroke).sites(shape)));
  return stroke;
}

Stroke measure_stroke(const Ground& ground, const Edit& stroke) {
  const Shape& shape = ground.shape();
  const terrain::StrokeNodes nodes(shape, stroke);
  const terrain::StrokeLattice& lattice = nodes.lattice;
  const std::vector<Site> sites = lattice.sites(shape);
  // The spline's integral is the sum of its nodes. They are gathered in blocks, each of which has one material.
  struct Block {
    glm::dvec2 volumes{0.0};  ///< The cubic meters that are removed, and those that are added.
    glm::dvec3 moment{0.0};
  };
  std::array<Block, std::size_t{material_samples} * material_samples> blocks;
  for (int k = 0; k < std::ssize(sites); ++k) {
    if (nodes.offsets[k] == 0 || !shape.contains(sites[k])) continue;
    const double stretch = shape.radius() / terrain::on_face_plane(shape, lattice.face, sites[k]).z;
    const double volume =
        std::abs(nodes.offsets[k] * terrain::meters_per_offset) * lattice.spacing() * lattice.spacing() * stretch;
    Block& block = blocks[k / lattice.side * material_samples / lattice.side * material_samples +
                          k % lattice.side * material_samples / lattice.side];
    block.volumes[nodes.offsets[k] > 0 ? 1 : 0] += volume;
    block.moment += (sites[k].at - lattice.center.at) * volume;
  }
  std::vector<Site> middles;
  std::vector<glm::dvec2> volumes;
  for (const Block& block : blocks) {
    if (block.volumes == glm::dvec2(0.0)) continue;
    const Site middle{lattice.center.at + block.moment / (block.volumes.x + block.volumes.y)};
    middles.push_back(terrain::site_over(shape, lattice.face, terrain::on_face_plane(shape, lattice.face, middle)));
    volumes.push_back(block.volumes);
  }
  std::vector<Surface> surfaces(middles.size());
  ground.surfaces(middles, surfaces);
  const std::size_t materials = ground.definition().materials->size();
  Stroke moved{stroke.grading.sequence, std::vector<double>(materials), std::vector<double>(materials)};
  for (std::size_t k = 0; k < surfaces.size(); ++k) {
    moved.removed[static_cast<int>(surfaces[k].type)] += volumes[k].x;
    moved.added[static_cast<int>(stroke.grading.surface.value_or(surfaces[k].type))] += volumes[k].y;
  }
  return moved;
}

}  // namespace stillpoint::engine
