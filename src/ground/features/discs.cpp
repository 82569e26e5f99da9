#include "ground/features/discs.h"

#include "base/interrupts.h"
#include "base/random.h"
#include "base/space/trigonometry.h"
#include "ground/scatter/scatter.h"

namespace stillpoint::engine {
namespace {

using terrain::Balls;
using terrain::max_ball_radius;
using terrain::Octave;
using Keys = std::array<std::uint32_t, 3>;
using LaneVector = terrain::Vector<double>;

LaneVector lane_vector(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }

glm::dvec3 up_at(const Shape& shape, const glm::dvec3& point) {
  return shape.flat() ? glm::dvec3(0.0, 0.0, 1.0) : point * shape.curvature();
}

std::uint64_t disc_key(int layer, int octave, int grid, const Keys& keys) {
  return Hasher()
      .add_bits(static_cast<std::uint64_t>(layer << 16 | octave << 8 | grid) << 32 | keys[0])
      .add_bits(std::uint64_t{keys[1]} << 32 | keys[2])
      .value();
}

/// Calls `visit(cell)` for each cell from `low` to `high` inclusive, in the boxes that `may_matter(center, radius)`
/// accepts by their bounding spheres.
template <class Test, class Visit>
void walk_boxes(const glm::ivec3& low, const glm::ivec3& high, const Test& may_matter, const Visit& visit) {
  const glm::ivec3 size = high - low + 1;
  if (!may_matter(glm::dvec3(low + high + 1) / 2.0, glm::length(glm::dvec3(size)) / 2)) return;
  if (low == high) return visit(low);
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  if (size[axis] > 64) check_interrupt();
  glm::ivec3 first_high = high;
  glm::ivec3 second_low = low;
  second_low[axis] += size[axis] / 2;
  first_high[axis] = second_low[axis] - 1;
  walk_boxes(low, first_high, may_matter, visit);
  walk_boxes(second_low, high, may_matter, visit);
}

}  // namespace

std::uint64_t LayerDisc::id(std::size_t body) const {
  return feature_id(Hasher().add_bits(body).add_bits(key).value());
}

DiscFinder::DiscFinder(const Ground& ground, int layer, const terrain::DiscKind& kind)
    : shape_(ground.shape()), layer_(ground.program().layers[layer]), kind_(kind), index_(layer), sampler_(ground) {}

double DiscFinder::largest_diameter(const Octave& octave) const {
  return octave.amplitude > 0.0 ? 2.0 * max_ball_radius * octave.wavelength * kind_.diameter_ratio() : -1.0;
}

double DiscFinder::warp_reach(const Octave& octave) const {
  return octave.warped ? 2.0 * layer_.definition.warp.value_or(Warp{}).amplitude : 0.0;
}

glm::dvec3 DiscFinder::warped(const Octave& octave, const Site& site) {
  return octave.warped ? sampler_.warped(index_, site) : site.at;
}

double DiscFinder::cells_around(double radius, double min_diameter) const {
  double cells = 0.0;
  for (const Octave& octave : layer_.octaves) {
    const double reach = std::min(radius + warp_reach(octave), 2.0 * shape_.radius()) / octave.wavelength;
    if (largest_diameter(octave) >= min_diameter) cells += pi * reach * reach * kind_.density(octave).grids();
  }
  return cells;
}

Site DiscFinder::center_of(const Octave& octave, const glm::dvec3& ball_center) {
  Site site = shape_.site_under(ball_center);
  // The steps are damped, so that they converge even where the warp nearly folds the ground over.
  for (int round = 0; octave.warped && round < 64; ++round) {
    const glm::dvec3 up = up_at(shape_, site.at);
    const glm::dvec3 offset = warped(octave, site) - ball_center;
    const glm::dvec3 level = offset - up * glm::dot(offset, up);
    if (glm::length(level) < 1e-4 * octave.wavelength) break;
    site = shape_.site_under(site.at - 0.6 * level);
  }
  return site;
}

terrain::Disc<double> DiscFinder::place_on(const LayerDisc& disc, const Site& site) {
  const Octave& octave = octave_of(disc);
  const glm::dvec3 offset =
      layer_.lattice.lattice_from_body() * (warped(octave, site) - disc.ball_center) / octave.wavelength;
  return Balls<double>(layer_, octave, {}, 0)
      .disc({lane_vector(offset), disc.ball_radius, true, disc.ball_hash}, lane_vector(up_at(shape_, site.at)));
}

double DiscFinder::feature_radius(const LayerDisc& disc, const terrain::Disc<double>& middle) const {
  const double nominal = middle.size * max_ball_radius * octave_of(disc).wavelength * kind_.diameter_ratio();
  if (shape_.flat()) return nominal;
  // `Balls::disc` approximates the height of a ball's center over a globe, which stretches or shrinks a feature that is
  // large beside its body. The squared distance that it finds is that on the ground times `spread`, plus `excess`.
  const double height = glm::length(disc.ball_center) - shape_.radius();
  const double approximate = height * (1.0 + height * shape_.curvature() / 2);
  const double excess = height * height - approximate * approximate;
  const double spread = 1.0 + height * shape_.curvature();
  return std::sqrt(std::max(nominal * nominal - excess, 0.0) / spread);
}

void DiscFinder::add_balls(int octave_index, int grid, const Site& center, double reach, double min_radius,
                           std::vector<LayerDisc>& discs) const {
  const Octave& octave = layer_.octaves[octave_index];
  // Cells are numbered from the one that holds the center.
  noise::Planes3<double> site{};
  noise::Points points;
  noise::Cells<double> anchor;
  lane_vector(center.at).store(site, 0);
  layer_.lattice.place(Simd::scalar, 1, site, points);
  noise::find_cells(Simd::scalar, 1, points, octave.grids[grid], anchor);
  const glm::dvec3 start(anchor.fraction[0][0], anchor.fraction[1][0], anchor.fraction[2][0]);
  const glm::dmat3 body_from_cells = glm::transpose(layer_.lattice.lattice_from_body()) * octave.wavelength;
  const auto point_of = [&](const glm::dvec3& cells) { return center.at + body_from_cells * (cells - start); };
  const auto cells_off_datum = [&](const glm::dvec3& point) {
    return std::abs(shape_.flat() ? point.z : glm::length(point) - shape_.radius()) / octave.wavelength;
  };
  // A warp moves a site along the tangent plane, and so lifts it off a globe.
  const double lift = warp_reach(octave) * warp_reach(octave) * shape_.curvature() / octave.wavelength;
  const double cells = std::min(reach, 3.0 * shape_.radius()) / octave.wavelength + max_ball_radius;
  const Balls<double> balls(layer_, octave, kind_.density(octave), grid);
  const glm::ivec3 corner(static_cast<int>(cells) + 2);
  walk_boxes(
      -corner, corner,
      [&](const glm::dvec3& middle, double radius) {
        return glm::distance(middle, start) <= cells + radius && cells_off_datum(point_of(middle)) <= radius + lift;
      },
      [&](const glm::ivec3& cell) {
        Keys keys{};
        for (int axis = 0; axis < 3; ++axis)
          keys[axis] = anchor.key[axis][0] + static_cast<std::uint32_t>(cell[axis]) * noise::key_step[axis];
        const auto [offset, radius, present, hash] =
            balls.ball(noise::corner_hash(keys[0], keys[1], keys[2]), {0.0, 0.0, 0.0});
        const glm::dvec3 point = point_of(glm::dvec3(cell) - glm::dvec3(offset.x, offset.y, offset.z));
        if (present && radius * octave.wavelength >= min_radius && cells_off_datum(point) < radius + lift)
          discs.push_back({octave_index, disc_key(index_, octave_index, grid, keys), point, radius, hash});
      });
}

std::vector<LayerDisc> DiscFinder::around(const Site& center, double radius, double min_diameter) {
  const double min_radius = min_diameter / 2 / kind_.diameter_ratio();
  std::vector<LayerDisc> discs;
  for (int index = 0; index < std::ssize(layer_.octaves); ++index) {
    const Octave& octave = layer_.octaves[index];
    const double reach = radius + warp_reach(octave);
    for (int grid = 0; grid < kind_.density(octave).grids() && largest_diameter(octave) >= min_diameter; ++grid)
      add_balls(index, grid, center, reach, min_radius, discs);
  }
  std::size_t kept = 0;
  std::vector<Site> sites;
  for (LayerDisc& disc : discs) {
    check_interrupt();
    disc.site = center_of(octave_of(disc), disc.ball_center);
    const terrain::Disc<double> middle = place_on(disc, disc.site);
    disc.radius = feature_radius(disc, middle);
    if (middle.distance >= 1.0 || disc.radius <= 0.0 || 2.0 * disc.radius < min_diameter ||
        !shape_.contains(disc.site) || glm::distance(disc.site.at, center.at) > radius)
      continue;
    sites.push_back(disc.site);
    discs[kept++] = disc;
  }
  discs.resize(kept);
  for (std::size_t k = 0; const Sampler::LayerSample& sample : samples(sites)) {
    LayerDisc& disc = discs[k++];
    std::tie(disc.weight, disc.ground, disc.layer_sum) = std::tie(sample.weight, sample.height, sample.sum);
  }
  std::erase_if(discs, [](const LayerDisc& disc) { return disc.weight < least_feature_weight; });
  return discs;
}

void DiscFinder::for_each_at(
    std::span<const Site> sites,
    const std::function<void(std::size_t, const LayerDisc&, const terrain::Disc<double>&)>& visit) {
  noise::Planes3<double> placed{};
  noise::Points points;
  noise::Cells<double> cells;
  const Simd simd = sampler_.ground().simd();
  for (std::size_t start = 0; start < sites.size(); start += noise::block_size) {
    const auto count = static_cast<int>(std::min<std::size_t>(noise::block_size, sites.size() - start));
    for (int index = 0; index < std::ssize(layer_.octaves); ++index) {
      const Octave& octave = layer_.octaves[index];
      if (index == 0 || octave.warped != layer_.octaves[index - 1].warped) {
        for (int i = 0; i < count; ++i) lane_vector(warped(octave, sites[start + i])).store(placed, i);
        layer_.lattice.place(simd, count, placed, points);
      }
      for (int grid = 0; grid < kind_.density(octave).grids(); ++grid) {
        const Balls<double> balls(layer_, octave, kind_.density(octave), grid);
        noise::find_cells(simd, count, points, octave.grids[grid], cells);
        for (int i = 0; i < count; ++i) {
          const Balls<double>::Ball ball = balls.ball(cells, i);
          if (!ball.present || ball.offset.dot(ball.offset) >= ball.radius * ball.radius) continue;
          const Keys keys{cells.key[0][i], cells.key[1][i], cells.key[2][i]};
          visit(start + i, {index, disc_key(index_, index, grid, keys)},
                balls.disc(ball, lane_vector(up_at(shape_, sites[start + i].at))));
        }
      }
    }
  }
}

}  // namespace stillpoint::engine
