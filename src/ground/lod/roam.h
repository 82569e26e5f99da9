#pragma once

#include <climits>

#include "ground/lod/bintree_ground.h"
#include "ground/lod/bucket_queue.h"
#include "ground/lod/frustum.h"
#include "ground/lod/horizon.h"
#include "ground/lod/lod_options.h"
#include "ground/lod/selection.h"

namespace stillpoint::engine {

/// Keeps a bintree as accurate for a moving eye as a budget of triangles allows, using a split queue and a merge queue
/// (Duchaineau and others, "ROAMing Terrain: Real-time Optimally Adapting Meshes"). It works on the calling thread.
///
/// A triangle's rank is its error on the screen, on a logarithmic scale. Its rank and its visibility are recomputed
/// only after the eye has moved or turned enough to change them.
class Roam {
 public:
  static constexpr int min_triangles = 8;

  /// Throws an `Error` if the budget or the exaggeration is out of range.
  Roam(const Ground& ground, const LodOptions& options);

  /// Switches to another snapshot of the same ground, and at once evaluates again whatever the changes touch.
  void follow(const Ground& ground);
  void set_budget(int triangles);

  struct Work {
    int splits = 0;  ///< The number of diamonds that were split, including forced splits.
    int merges = 0;
    bool settled = false;  ///< Whether another update from the same eye would change nothing.
  };
  /// Refines the mesh for an eye. It may stop after about `max_splits`, but the mesh is always closed and within the
  /// budget.
  Work update(const Eye& eye, int max_splits = INT_MAX);

  /// Returns the mesh as the last update left it.
  [[nodiscard]] Selection selection() const;
  [[nodiscard]] const Bintree& tree() const { return tree_; }

 private:
  /// Culling flags, in two pairs. A flag holds for all of a triangle's descendants. If neither flag of a pair is set,
  /// the descendants are tested themselves.
  enum Visibility : std::uint8_t { in_view = 1, out_of_view = 2, before_horizon = 4, beyond_horizon = 8 };

  /// The total distance in meters that the eye has traveled, and the total angle in radians that it has turned.
  struct Odometer {
    double travel = 0.0;
    double turn = 0.0;

    [[nodiscard]] bool is_past(const Odometer& due) const { return travel > due.travel || turn > due.turn; }
    void lower_to(const Odometer& other) { *this = {std::min(travel, other.travel), std::min(turn, other.turn)}; }
  };
  struct Node {
    Odometer subtree_due;  ///< The earliest `due` of this triangle and its descendants.
    Odometer due;          ///< The reading at which visibility and rank must be recomputed.
    Wedgie wedgie;
    int rank = BucketQueue::none;
  };
  /// The values that one update derives from its eye.
  struct ViewState {
    Eye eye;
    glm::dvec3 point;
    double focal_length;
    double unseen_below;  ///< Ground below this height is dimmed by the sea.
    Frustum frustum;
    Horizon horizon;
  };

  std::uint8_t classify(Node& node, std::uint8_t inherited) const;
  [[nodiscard]] double screen_error(const Wedgie& wedgie, std::uint8_t visibility) const;
  void assess(int index, std::uint8_t inherited);
  void revisit(int index, std::uint8_t inherited, bool changed, bool all);
  void queue_diamond(int index);
  void drop_diamond(int index);
  void split(int leaf, Work& work);
  void merge_lowest(Work& work);
  void split_highest(int max_splits, Work& work);
  void measure_new();

  LodOptions options_;
  Bintree tree_;
  BintreeGround ground_;
  int finest_level_;
  int budget_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::uint8_t> visibilities_;
  std::vector<int> unmeasured_;  ///< The triangles that have no wedgie yet, parents first.
  BucketQueue splits_;           ///< The leaves.
  BucketQueue merges_;           ///< The diamonds that can merge, each under the lower index of its two halves.
  std::optional<ViewState> view_;
  Odometer odometer_;
  bool settled_ = false;
};

}  // namespace stillpoint::engine
