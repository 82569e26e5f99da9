#pragma once

#include <climits>

#include "ground/lod/bintree_ground.h"
#include "ground/lod/frustum.h"
#include "ground/lod/horizon.h"
#include "ground/lod/lod_options.h"
#include "ground/lod/rank_queue.h"
#include "ground/lod/selection.h"

namespace stillpoint::engine {

/// Keeps a bintree the best mesh that its budget of triangles allows for a moving eye, with a queue of splits and one
/// of merges (Duchaineau and others, "ROAMing Terrain: Real-time Optimally Adapting Meshes").
class Roam {
 public:
  static constexpr int min_triangles = 8;

  /// Throws for a budget or an exaggeration past its limits.
  Roam(const Ground& ground, const LodOptions& options);

  /// The same ground with other edits. What they touch is evaluated again at once.
  void follow(const Ground& ground);
  void set_budget(int triangles);

  struct Work {
    int splits = 0;  ///< Of diamonds, the forced ones too.
    int merges = 0;
    bool settled = false;  ///< Whether another update from the same eye would change nothing.
  };
  /// It stops after about `max_splits`, and the mesh is closed and within the budget even so.
  Work update(const Eye& eye, int max_splits = INT_MAX);

  /// The mesh as the last update left it.
  [[nodiscard]] Selection selection() const;
  [[nodiscard]] const Bintree& tree() const { return tree_; }

 private:
  /// Bits. A verdict holds for all of a triangle's descendants, and one with neither of a pair's has them judged.
  enum Sight : std::uint8_t { in_view = 1, out_of_view = 2, before_horizon = 4, beyond_horizon = 8 };

  /// How far the eye has gone in meters, and turned in radians, over all updates.
  struct Mileage {
    double travel = 0.0;
    double turn = 0.0;

    [[nodiscard]] bool is_past(const Mileage& due) const { return travel > due.travel || turn > due.turn; }
    void lower_to(const Mileage& other) { *this = {std::min(travel, other.travel), std::min(turn, other.turn)}; }
  };
  struct Node {
    Mileage subtree_due;  ///< The earliest, of it and its descendants.
    Mileage due;          ///< When its verdict and its rank are worked out again.
    Wedgie wedgie;
    int rank = RankQueue::none;
  };
  struct Outlook {
    Eye eye;
    glm::dvec3 point;
    double focal_length;
    double unseen_below;
    Frustum frustum;
    Horizon horizon;
  };

  std::uint8_t judge(Node& node, std::uint8_t handed) const;
  [[nodiscard]] double pixels_of(const Wedgie& wedgie, std::uint8_t sight) const;
  void assess(int index, std::uint8_t handed);
  void revisit(int index, std::uint8_t handed, bool is_news, bool all);
  void queue_diamond(int index);
  void drop_diamond(int index);
  void split(int leaf, Work& work);
  void merge_lowest(Work& work);
  void split_highest(int max_splits, Work& work);
  void measure_fresh();

  LodOptions options_;
  Bintree tree_;
  BintreeGround ground_;
  int finest_level_;
  int budget_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::uint8_t> sights_;
  std::vector<int> fresh_;  ///< Not yet measured; parents first.
  RankQueue splits_;        ///< Of leaves.
  RankQueue merges_;        ///< Of diamonds that can merge, each under the lower number of its halves.
  std::optional<Outlook> outlook_;
  Mileage mileage_;
  bool settled_ = false;
};

}  // namespace stillpoint::engine
