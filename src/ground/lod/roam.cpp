#include "ground/lod/roam.h"

#include <bit>
#include <cmath>

#include "base/checks.h"
#include "ground/batches.h"

namespace stillpoint::engine {
namespace {

constexpr int none = Bintree::none;

/// Rank 0 is all under this many pixels, and each doubling has 16 ranks.
constexpr float least_pixels = 1.0F / 64;
/// A split takes the triangles of a merge only if it is more than this many ranks higher.
constexpr int hysteresis_steps = 2;
/// One round splits the leaves of so many of the highest ranks, and then evaluates all of their children together.
constexpr int round_ranks = 8;
/// A cold start takes a hundred or two.
constexpr int max_rounds = 2000;
/// A rank stands until the eye has gone this share of the distance, at most.
constexpr double patience = 0.09;
/// A triangle that reaches less than this share of the picture's height is not culled in parts, which would have a
/// tenth of the tree judged in every frame. For the horizon, it is a share of the distance or of the body's radius.
constexpr double least_culled = 0.05;

/// Three samples may miss a hill, so no wedgie counts as thinner than these shares of its parent's and of its radius.
/// A picture needs vertices for its colors too, also where the ground is flat.
constexpr float parents_share = 0.35F;
constexpr double mesh_thinnest = 0.004;
constexpr double picture_thinnest = 0.12;
/// What is out of view still throws shadows into a picture, and may be turned to.
constexpr double out_of_view_share = 1.0 / 12;
/// From above, a picture shows little of what is under so many meters of sea.
constexpr double dim_depth = 60.0;
constexpr double sea_floor_share = 1.0 / 4;

/// The ground of a triangle is within this of its center.
double reach_of(const Wedgie& wedgie) { return 1.1 * wedgie.radius + 2.0 * wedgie.thickness; }

/// About how near to the eye a triangle comes, whose center is at a distance.
double nearness_of(const Wedgie& wedgie, double distance) {
  return std::max(distance - 0.7 * wedgie.radius, 0.05 * wedgie.radius) + 1e-6;
}

/// When in its period a triangle is judged again. A block about half as wide as it is far has one phase, so that
/// neighbors are due together and share the way down the tree; and each has its own, so that no frame has many.
double phase_of(const glm::dvec3& center, double distance) {
  const int octave = std::ilogb(distance) - 1;
  const glm::i64vec3 block = center * std::ldexp(1.0, -octave);
  return static_cast<double>((octave * 19 + block.x * 7 + block.y * 11 + block.z * 13) & 31) / 32;
}

/// A mileage within `longest` of the present one.
double next_beat(double mileage, double longest, double phase) {
  const auto period = std::bit_cast<double>(std::bit_cast<std::uint64_t>(longest) >> 52 << 52);
  return (std::floor(mileage / period + phase) + 1.0 - phase) * period;
}

int rank_of(double pixels) {
  const auto steps = [](float value) { return static_cast<int>(std::bit_cast<std::uint32_t>(value) >> 19); };
  return std::clamp(steps(static_cast<float>(pixels)) - steps(least_pixels), 0, RankQueue::ranks - 1);
}

}  // namespace

Roam::Roam(const Ground& ground, const LodOptions& options)
    : options_(options),
      tree_(ground.shape()),
      ground_(ground, options.exaggeration),
      finest_level_(2 * std::ilogb(tree_.base_length(0) / 0.002)),
      fresh_(first_numbers(tree_.roots())) {
  set_budget(options.triangles);
}

void Roam::set_budget(int triangles) {
  budget_ = static_cast<int>(check_range("the budget of triangles", triangles, min_triangles, max_bintree_triangles));
}

void Roam::follow(const Ground& ground) {
  const terrain::EditIndex changed = ground.differences(ground_.ground());
  ground_.set_ground(ground);
  if (!outlook_ || changed.empty()) return;
  std::vector<int> vertices;
  for (std::vector<int> open = first_numbers(tree_.roots()); !open.empty();) {
    const int index = open.back();
    open.pop_back();
    const Bintree::Triangle& triangle = tree_[index];
    const Site middle = tree_.between(triangle.corners[1], triangle.corners[2]);
    if (!changed.meets({ground.shape().point({middle, 0.0}), 2.0 * tree_.base_length(triangle.level / 2)})) continue;
    fresh_.push_back(index);
    vertices.insert(vertices.end(), triangle.corners.begin(), triangle.corners.end());
    if (!triangle.is_leaf()) open.insert(open.end(), {triangle.children, triangle.children + 1});
  }
  std::ranges::sort(vertices);
  ground_.raise(tree_, {vertices.begin(), std::unique(vertices.begin(), vertices.end())});
  measure_fresh();
  // The verdicts that were handed down may have changed.
  for (int root = 0; root < tree_.roots(); ++root) revisit(root, 0, true, true);
  ground_.shade(tree_);
}

/// A triangle that is culled is due again before it could show. For the others, a late verdict only wastes a little.
std::uint8_t Roam::judge(Node& node, std::uint8_t handed) const {
  const Outlook& outlook = outlook_.value();
  const Wedgie& wedgie = node.wedgie;
  const glm::dvec3 offset = wedgie.center - outlook.point;
  const double distance = glm::length(offset);
  const double reach = reach_of(wedgie);
  const double near = nearness_of(wedgie, distance);
  const double phase = phase_of(wedgie.center, near);
  node.due = {next_beat(mileage_.travel, patience * near, phase), HUGE_VAL};
  if ((handed & (before_horizon | beyond_horizon)) == 0) {
    const Horizon& horizon = outlook.horizon;
    const Ground& ground = ground_.ground();
    const double highest = std::min(wedgie.high + 2.0 * wedgie.thickness + 0.25 * wedgie.radius,
                                    ground.height_bounds().high * ground_.exaggeration());
    if (const double beyond = distance - reach - horizon.farthest_seen(highest); beyond > 0.0) {
      node.due.lower_to({mileage_.travel + horizon.safe_travel(beyond), HUGE_VAL});
      return beyond_horizon | out_of_view;
    }
    if (reach < least_culled * std::min(distance, ground.shape().radius()) ||
        !horizon.hides(distance + reach, wedgie.low))
      handed |= before_horizon;
  }
  if ((handed & (in_view | out_of_view)) != 0) return handed;
  const double depth = outlook.frustum.depth_of(offset);
  if (const double outside = -depth - reach; outside > 0.0) {
    node.due.lower_to({mileage_.travel + outside / 4, mileage_.turn + 0.75 * outside / distance});
    return handed | out_of_view;
  }
  const double least_angle = least_culled * outlook.eye.lens.height / outlook.focal_length;
  node.due.turn = next_beat(mileage_.turn, 2.0 * least_angle, phase);
  return depth > reach || reach < least_angle * distance ? handed | in_view : handed;
}

double Roam::pixels_of(const Wedgie& wedgie, std::uint8_t sight) const {
  const Outlook& outlook = outlook_.value();
  const glm::dvec3 offset = wedgie.center - outlook.point;
  const double distance = glm::length(offset) + 1e-9;
  double meters = picture_thinnest * wedgie.radius;
  if (!options_.by_distance) {
    // An upright wedgie is foreshortened from above, though never to nothing: it is seen from all over the triangle.
    const bool flat = ground_.ground().shape().flat();
    const double rise =
        (flat ? offset.z : glm::dot(offset, wedgie.center) / (glm::length(wedgie.center) + 1e-9)) / distance;
    const double across = std::sqrt(std::max(1.0 - rise * rise, 0.05)) + wedgie.radius / distance;
    meters = std::max(wedgie.thickness * std::min(across, 1.0),
                      (options_.for_picture ? picture_thinnest : mesh_thinnest) * wedgie.radius);
  }
  if (wedgie.high + 2.0 * wedgie.thickness < outlook.unseen_below) meters *= sea_floor_share;
  if ((sight & out_of_view) != 0)
    meters *= options_.for_picture && (sight & beyond_horizon) == 0 ? out_of_view_share : 0.0;
  return meters * outlook.focal_length / nearness_of(wedgie, distance);
}

void Roam::assess(int index, std::uint8_t handed) {
  Node& node = nodes_[index];
  const Bintree::Triangle& triangle = tree_[index];
  sights_[index] = judge(node, handed);
  const int rank = triangle.level < finest_level_ ? rank_of(pixels_of(node.wedgie, sights_[index])) : 0;
  if (std::exchange(node.rank, rank) == rank) return;
  if (triangle.is_leaf()) splits_.put(index, rank);
  queue_diamond(triangle.is_leaf() ? triangle.parent : index);
}

void Roam::revisit(int index, std::uint8_t handed, bool is_news, bool all) {
  Node& node = nodes_[index];
  if (!is_news && !mileage_.is_past(node.subtree_due)) return;
  const std::uint8_t before = sights_[index];
  if (is_news || mileage_.is_past(node.due)) assess(index, handed);
  node.subtree_due = node.due;
  if (tree_[index].is_leaf()) return;
  for (const int child : {tree_[index].children, tree_[index].children + 1}) {
    revisit(child, sights_[index], all || sights_[index] != before, all);
    node.subtree_due.lower_to(nodes_[child].subtree_due);
  }
}

/// A diamond ranks as the highest of its six triangles, so that none is merged away to make room for its own split.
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
        fresh_.push_back(child);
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

void Roam::measure_fresh() {
  ground_.raise(tree_, tree_.take_regraded());
  nodes_.resize(tree_.triangles().size());
  sights_.resize(nodes_.size());
  const std::vector<Wedgie> wedgies = ground_.measure(tree_, fresh_);
  for (std::size_t k = 0; k < fresh_.size(); ++k) {
    const int index = fresh_[k];
    const int parent = tree_[index].parent;
    Node& node = nodes_[index] = {.wedgie = wedgies[k]};
    if (parent != none)
      node.wedgie.thickness = std::max(node.wedgie.thickness, parents_share * nodes_[parent].wedgie.thickness);
    assess(index, parent == none ? 0 : sights_[parent]);
    node.subtree_due = node.due;
    for (int above = parent; above != none && nodes_[above].subtree_due.is_past(node.due); above = tree_[above].parent)
      nodes_[above].subtree_due.lower_to(node.due);
  }
  fresh_.clear();
}

Roam::Work Roam::update(const Eye& eye, int max_splits) {
  const Ground& ground = ground_.ground();
  const double focal_length = eye.lens.focal_length();
  const std::optional<double>& level = ground.definition().sea_level;
  const double sea = level ? (*level - ground.geoid_reach()) * ground_.exaggeration() : -HUGE_VAL;
  const bool over_sea = options_.for_picture && ground.shape().locate(eye.position).height > sea;
  const double unseen_below = over_sea ? sea - dim_depth : -HUGE_VAL;
  const bool all = outlook_ && (outlook_->eye.lens != eye.lens || outlook_->unseen_below != unseen_below);
  if (outlook_) {
    // No direction moves by more than this.
    const glm::dmat3 turn = eye.body_from_eye - outlook_->eye.body_from_eye;
    mileage_.turn +=
        std::sqrt((glm::dot(turn[0], turn[0]) + glm::dot(turn[1], turn[1]) + glm::dot(turn[2], turn[2])) / 2);
    mileage_.travel += glm::length(eye.position - outlook_->eye.position);
  }
  outlook_.emplace(Outlook{eye, eye.position - Position{}, focal_length, unseen_below, Frustum(eye),
                           Horizon(ground.shape(), ground.height_bounds().low * ground_.exaggeration(), eye.position)});
  measure_fresh();
  for (int root = 0; root < tree_.roots(); ++root) revisit(root, 0, all, all);

  Work work;
  for (int round = 0; round < max_rounds && !work.settled && work.splits < max_splits; ++round) {
    const int done = work.splits + work.merges;
    while (merges_.lowest() == 0 || tree_.leaves() > budget_) merge_lowest(work);
    split_highest(max_splits, work);
    measure_fresh();
    work.settled = work.splits + work.merges == done;
  }
  ground_.shade(tree_);
  settled_ = work.settled;
  return work;
}

Selection Roam::selection() const {
  auto mesh = std::make_shared<BintreeMesh>();
  Selection selection{.settled = settled_};
  const std::vector<std::uint32_t> numbers = ground_.copy_vertices(tree_, *mesh);
  mesh->indices.resize(3 * static_cast<std::size_t>(tree_.leaves()));
  std::size_t culled = tree_.leaves();
  for (int index = 0; index < std::ssize(sights_); ++index) {
    const Bintree::Triangle& triangle = tree_[index];
    if (triangle.level == none || !triangle.is_leaf()) continue;
    const bool shown = !options_.cull || (sights_[index] & out_of_view) == 0;
    if (!shown) ++((sights_[index] & beyond_horizon) != 0 ? selection.culled_horizon : selection.culled_view);
    std::uint32_t* const place = &mesh->indices[3 * (shown ? mesh->shown++ : --culled)];
    for (int corner = 0; corner < 3; ++corner) place[corner] = numbers[triangle.corners[corner]];
  }
  selection.triangles = mesh->shown;
  selection.bintree = std::move(mesh);
  return selection;
}

}  // namespace stillpoint::engine
