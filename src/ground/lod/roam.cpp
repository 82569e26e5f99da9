#include "ground/lod/roam.h"

#include <bit>
#include <cmath>

#include "base/checks.h"
#include "ground/batches.h"
#include "ground/water/water.h"

namespace stillpoint::engine {
namespace {

constexpr int none = Bintree::none;

/// Rank 0 holds errors under this many pixels, and each doubling spans 16 ranks.
constexpr float min_pixels = 1.0F / 64;
/// A split may take the triangles of a merge only if its rank is higher by more than this.
constexpr int hysteresis_steps = 2;
/// One round splits the leaves in this many of the highest ranks, and then evaluates all of their children together.
constexpr int round_ranks = 8;
/// Refining from the roots takes one or two hundred rounds.
constexpr int max_rounds = 2000;
/// A rank is recomputed by the time that the eye has traveled this fraction of its distance from the triangle.
constexpr double rank_lifetime = 0.09;
/// A triangle whose radius is under this fraction of the image's height is culled only as a whole. Otherwise a tenth of
/// the tree would be tested in every frame. For the horizon, the fraction is of the distance or of the body's radius.
constexpr double min_culled_size = 0.05;

/// Three samples may miss a hill, so a wedgie's thickness is at least these fractions of its parent's thickness and of
/// its own radius. An image's minimum is larger, because it needs vertices for colors even where the ground is flat.
constexpr float parent_fraction = 0.35F;
constexpr double mesh_thinnest = 0.004;
constexpr double picture_thinnest = 0.12;
/// Ground out of view keeps this fraction of its error, because it casts shadows into an image and the eye may turn to
/// it.
constexpr double out_of_view_weight = 1.0 / 12;
/// From above, an image shows little of ground that is under this many meters of sea.
constexpr double dim_depth = 60.0;
constexpr double sea_floor_weight = 1.0 / 4;

/// Returns the radius about the wedgie's center that contains the triangle's ground.
double bounding_radius(const Wedgie& wedgie) { return 1.1 * wedgie.radius + 2.0 * wedgie.thickness; }

/// Estimates the distance from the eye to the nearest point of a triangle whose center is at `distance`.
double nearest_distance(const Wedgie& wedgie, double distance) {
  return std::max(distance - 0.7 * wedgie.radius, 0.05 * wedgie.radius) + 1e-6;
}

/// Returns the point in its period, from 0 to 1, at which a triangle is recomputed. Triangles share a phase within a
/// block about half as wide as its distance, so that neighbors fall due together and share a path down the tree. Blocks
/// have different phases, so that no frame has too many.
double phase_of(const glm::dvec3& center, double distance) {
  const int octave = std::ilogb(distance) - 1;
  const glm::i64vec3 block = center * std::ldexp(1.0, -octave);
  return static_cast<double>((octave * 19 + block.x * 7 + block.y * 11 + block.z * 13) & 31) / 32;
}

/// Returns the next odometer reading with this phase. The period is the largest power of two that is at most `longest`.
double next_due(double odometer, double longest, double phase) {
  const auto period = std::bit_cast<double>(std::bit_cast<std::uint64_t>(longest) >> 52 << 52);
  return (std::floor(odometer / period + phase) + 1.0 - phase) * period;
}

/// A float's exponent and first four bits of mantissa approximate its logarithm, in 16 steps per doubling.
int rank_of(double pixels) {
  const auto steps = [](float value) { return static_cast<int>(std::bit_cast<std::uint32_t>(value) >> 19); };
  return std::clamp(steps(static_cast<float>(pixels)) - steps(min_pixels), 0, BucketQueue::ranks - 1);
}

}  // namespace

Roam::Roam(const Ground& ground, const LodOptions& options)
    : options_(options),
      tree_(ground.shape()),
      ground_(ground, options.exaggeration),
      finest_level_(2 * std::ilogb(tree_.base_length(0) / 0.002)),
      unmeasured_(all_indices(tree_.roots())) {
  set_budget(options.triangles);
}

void Roam::set_budget(int triangles) {
  budget_ = static_cast<int>(check_range("the budget of triangles", triangles, min_triangles, max_bintree_triangles));
}

void Roam::follow(const Ground& ground) {
  const terrain::EditIndex changed = ground.differences(ground_.ground());
  ground_.set_ground(ground);
  if (!view_ || changed.empty()) return;
  std::vector<int> vertices;
  for (std::vector<int> open = all_indices(tree_.roots()); !open.empty();) {
    const int index = open.back();
    open.pop_back();
    const Bintree::Triangle& triangle = tree_[index];
    const Site middle = tree_.between(triangle.corners[1], triangle.corners[2]);
    if (!changed.meets({ground.shape().point({middle, 0.0}), 2.0 * tree_.base_length(triangle.level / 2)})) continue;
    unmeasured_.push_back(index);
    vertices.insert(vertices.end(), triangle.corners.begin(), triangle.corners.end());
    if (!triangle.is_leaf()) open.insert(open.end(), {triangle.children, triangle.children + 1});
  }
  std::ranges::sort(vertices);
  ground_.compute_heights(tree_, {vertices.begin(), std::unique(vertices.begin(), vertices.end())});
  measure_new();
  // The culling flags that descendants inherited may have changed.
  for (int root = 0; root < tree_.roots(); ++root) revisit(root, 0, true, true);
  ground_.shade(tree_);
}

/// Returns a triangle's culling flags, and schedules its next test. A culled triangle falls due before it could become
/// visible. For any other triangle, a late test only wastes a little work.
std::uint8_t Roam::classify(Node& node, std::uint8_t inherited) const {
  const ViewState& view = view_.value();
  const Wedgie& wedgie = node.wedgie;
  const glm::dvec3 offset = wedgie.center - view.point;
  const double distance = glm::length(offset);
  const double radius = bounding_radius(wedgie);
  const double nearest = nearest_distance(wedgie, distance);
  const double phase = phase_of(wedgie.center, nearest);
  node.due = {next_due(odometer_.travel, rank_lifetime * nearest, phase), HUGE_VAL};
  if ((inherited & (before_horizon | beyond_horizon)) == 0) {
    const Horizon& horizon = view.horizon;
    const Ground& ground = ground_.ground();
    const double highest = std::min(wedgie.high + 2.0 * wedgie.thickness + 0.25 * wedgie.radius,
                                    ground.height_bounds().high * ground_.exaggeration());
    if (const double beyond = distance - radius - horizon.max_visible_distance(highest); beyond > 0.0) {
      node.due.lower_to({odometer_.travel + horizon.safe_travel(beyond), HUGE_VAL});
      return beyond_horizon | out_of_view;
    }
    if (radius < min_culled_size * std::min(distance, ground.shape().radius()) ||
        !horizon.hides(distance + radius, wedgie.low))
      inherited |= before_horizon;
  }
  if ((inherited & (in_view | out_of_view)) != 0) return inherited;
  const double depth = view.frustum.depth_of(offset);
  if (const double outside = -depth - radius; outside > 0.0) {
    node.due.lower_to({odometer_.travel + outside / 4, odometer_.turn + 0.75 * outside / distance});
    return inherited | out_of_view;
  }
  const double least_angle = min_culled_size * view.eye.lens.height / view.focal_length;
  node.due.turn = next_due(odometer_.turn, 2.0 * least_angle, phase);
  return depth > radius || radius < least_angle * distance ? inherited | in_view : inherited;
}

double Roam::screen_error(const Wedgie& wedgie, std::uint8_t visibility) const {
  const ViewState& view = view_.value();
  const glm::dvec3 offset = wedgie.center - view.point;
  const double distance = glm::length(offset) + 1e-9;
  double meters = picture_thinnest * wedgie.radius;
  if (!options_.by_distance) {
    // A vertical error is foreshortened from above, but never to zero, because the angle varies across the triangle.
    const bool flat = ground_.ground().shape().flat();
    const double rise =
        (flat ? offset.z : glm::dot(offset, wedgie.center) / (glm::length(wedgie.center) + 1e-9)) / distance;
    const double across = std::sqrt(std::max(1.0 - rise * rise, 0.05)) + wedgie.radius / distance;
    meters = std::max(wedgie.thickness * std::min(across, 1.0),
                      (options_.for_picture ? picture_thinnest : mesh_thinnest) * wedgie.radius);
  }
  if (wedgie.high + 2.0 * wedgie.thickness < view.unseen_below) meters *= sea_floor_weight;
  if ((visibility & out_of_view) != 0)
    meters *= options_.for_picture && (visibility & beyond_horizon) == 0 ? out_of_view_weight : 0.0;
  return meters * view.focal_length / nearest_distance(wedgie, distance);
}

void Roam::assess(int index, std::uint8_t inherited) {
  Node& node = nodes_[index];
  const Bintree::Triangle& triangle = tree_[index];
  visibilities_[index] = classify(node, inherited);
  const int rank = triangle.level < finest_level_ ? rank_of(screen_error(node.wedgie, visibilities_[index])) : 0;
  if (std::exchange(node.rank, rank) == rank) return;
  if (triangle.is_leaf()) splits_.put(index, rank);
  queue_diamond(triangle.is_leaf() ? triangle.parent : index);
}

/// Updates the triangles of a subtree that are due. `changed` forces an update of this triangle, and `all` passes that
/// on to every descendant.
void Roam::revisit(int index, std::uint8_t inherited, bool changed, bool all) {
  Node& node = nodes_[index];
  if (!changed && !odometer_.is_past(node.subtree_due)) return;
  const std::uint8_t before = visibilities_[index];
  if (changed || odometer_.is_past(node.due)) assess(index, inherited);
  node.subtree_due = node.due;
  if (tree_[index].is_leaf()) return;
  for (const int child : {tree_[index].children, tree_[index].children + 1}) {
    revisit(child, visibilities_[index], all || visibilities_[index] != before, all);
    node.subtree_due.lower_to(nodes_[child].subtree_due);
  }
}

/// A diamond has the highest rank of its six triangles, so that it is never merged to make room for its own split.
void Roam::queue_diamond(int index) {
  if (index == none || !tree_.can_merge(index)) return;
  const int other = tree_[index].across[0] == none ? index : tree_[index].across[0];
  int rank = 0;
  for (const int half : {index, other}) {
    const int first = tree_[half].children;
    rank = std::max({rank, nodes_[half].rank, nodes_[first].rank, nodes_[first + 1].rank});
  }
  merges_.put(std::min(index, other), rank);
}

void Roam::drop_diamond(int index) {
  if (index == none) return;
  merges_.remove(index);
  merges_.remove(tree_[index].across[0]);
}

void Roam::split(int leaf, Work& work) {
  while (tree_[leaf].is_leaf()) {
    const int next = tree_.first_forced(leaf).first;
    tree_.split(next);
    ++work.splits;
    nodes_.resize(tree_.triangles().size());
    for (const int half : {next, tree_[next].across[0]}) {
      if (half == none) continue;
      splits_.remove(half);
      drop_diamond(tree_[half].parent);
      for (const int child : {tree_[half].children, tree_[half].children + 1}) {
        nodes_[child] = {};
        unmeasured_.push_back(child);
      }
    }
  }
}

void Roam::merge_lowest(Work& work) {
  const int index = merges_.first_of(merges_.lowest());
  const std::array halves{index, tree_[index].across[0] == none ? index : tree_[index].across[0]};
  merges_.remove(index);
  for (const int half : halves) {
    splits_.remove(tree_[half].children);
    splits_.remove(tree_[half].children + 1);
  }
  tree_.merge(index);
  ++work.merges;
  for (const int half : halves) {
    splits_.put(half, nodes_[half].rank);
    queue_diamond(tree_[half].parent);
  }
}

void Roam::split_highest(int max_splits, Work& work) {
  const int least = std::max(splits_.highest() - round_ranks, hysteresis_steps);
  while (splits_.highest() > least && work.splits < max_splits) {
    const int rank = splits_.highest();
    const int leaf = splits_.first_of(rank);
    if (tree_.leaves() + tree_.first_forced(leaf).second <= budget_) {
      split(leaf, work);
    } else if (merges_.lowest() + hysteresis_steps < rank) {
      merge_lowest(work);
    } else {
      return;
    }
  }
}

void Roam::measure_new() {
  ground_.compute_heights(tree_, tree_.take_changed_vertices());
  nodes_.resize(tree_.triangles().size());
  visibilities_.resize(nodes_.size());
  const std::vector<Wedgie> wedgies = ground_.measure(tree_, unmeasured_);
  for (std::size_t k = 0; k < unmeasured_.size(); ++k) {
    const int index = unmeasured_[k];
    const int parent = tree_[index].parent;
    Node& node = nodes_[index] = {.wedgie = wedgies[k]};
    if (parent != none)
      node.wedgie.thickness = std::max(node.wedgie.thickness, parent_fraction * nodes_[parent].wedgie.thickness);
    assess(index, parent == none ? 0 : visibilities_[parent]);
    node.subtree_due = node.due;
    for (int above = parent; above != none && nodes_[above].subtree_due.is_past(node.due); above = tree_[above].parent)
      nodes_[above].subtree_due.lower_to(node.due);
  }
  unmeasured_.clear();
}

Roam::Work Roam::update(const Eye& eye, int max_splits) {
  const Ground& ground = ground_.ground();
  const double focal_length = eye.lens.focal_length();
  const double sea = flooded_below(ground) * ground_.exaggeration();
  const bool over_sea = options_.for_picture && ground.shape().locate(eye.position).height > sea;
  const double unseen_below = over_sea ? sea - dim_depth : -HUGE_VAL;
  const bool all = view_ && (view_->eye.lens != eye.lens || view_->unseen_below != unseen_below);
  if (view_) {
    // No direction turns by more than this norm of the difference between the two rotations.
    const glm::dmat3 turn = eye.body_from_eye - view_->eye.body_from_eye;
    odometer_.turn +=
        std::sqrt((glm::dot(turn[0], turn[0]) + glm::dot(turn[1], turn[1]) + glm::dot(turn[2], turn[2])) / 2);
    odometer_.travel += glm::length(eye.position - view_->eye.position);
  }
  view_.emplace(ViewState{eye, eye.position - Position{}, focal_length, unseen_below, Frustum(eye),
                          Horizon(ground.shape(), ground.height_bounds().low * ground_.exaggeration(), eye.position)});
  measure_new();
  for (int root = 0; root < tree_.roots(); ++root) revisit(root, 0, all, all);

  Work work;
  for (int round = 0; round < max_rounds && !work.settled && work.splits < max_splits; ++round) {
    const int done = work.splits + work.merges;
    while (merges_.lowest() == 0 || tree_.leaves() > budget_) merge_lowest(work);
    split_highest(max_splits, work);
    measure_new();
    work.settled = work.splits + work.merges == done;
  }
  ground_.shade(tree_);
  settled_ = work.settled;
  return work;
}

Selection Roam::selection() const {
  auto mesh = std::make_shared<BintreeMesh>();
  Selection selection{.settled = settled_};
  const std::vector<std::uint32_t> remap = ground_.copy_vertices(tree_, *mesh);
  mesh->indices.resize(3 * static_cast<std::size_t>(tree_.leaves()));
  std::size_t culled = tree_.leaves();
  for (int index = 0; index < std::ssize(visibilities_); ++index) {
    const Bintree::Triangle& triangle = tree_[index];
    if (triangle.level == none || !triangle.is_leaf()) continue;
    const bool shown = !options_.cull || (visibilities_[index] & out_of_view) == 0;
    if (!shown) ++((visibilities_[index] & beyond_horizon) != 0 ? selection.culled_horizon : selection.culled_view);
    std::uint32_t* const place = &mesh->indices[3 * (shown ? mesh->shown++ : --culled)];
    for (int corner = 0; corner < 3; ++corner) place[corner] = remap[triangle.corners[corner]];
  }
  selection.triangles = mesh->shown;
  selection.bintree = std::move(mesh);
  return selection;
}

}  // namespace stillpoint::engine
