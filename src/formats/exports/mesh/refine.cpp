#include "formats/exports/mesh/refine.h"

#include <algorithm>
#include <array>
#include <queue>
#include <tuple>
#include <unordered_map>

namespace stillpoint::engine::tiles {
namespace {

/// Returns twice the signed area of a triangle, which is positive if its corners are counter-clockwise.
std::int64_t doubled_area(const glm::ivec2& a, const glm::ivec2& b, const glm::ivec2& c) {
  return std::int64_t{b.x - a.x} * (c.y - a.y) - std::int64_t{b.y - a.y} * (c.x - a.x);
}

bool in_circumcircle(const glm::ivec2& a, const glm::ivec2& b, const glm::ivec2& c, const glm::ivec2& point) {
  const auto squared = [&](const glm::ivec2& corner) {
    const glm::ivec2 offset = corner - point;
    return std::int64_t{offset.x} * offset.x + std::int64_t{offset.y} * offset.y;
  };
  return squared(a) * doubled_area(point, b, c) + squared(b) * doubled_area(point, c, a) +
             squared(c) * doubled_area(point, a, b) >
         0;
}

/// The state of the greedy insertion. Each face lists the probes inside it, so an insertion only has to look again at
/// the probes of the faces that it replaces. Coordinates are integers, so the geometric tests are exact.
class GreedyInsertion {
 public:
  GreedyInsertion(Triangles& mesh, std::vector<double>& heights, const Probes& probes)
      : mesh_(mesh), heights_(heights), probes_(probes.border), border_count_(probes.border.size()) {
    probes_.insert(probes_.end(), probes.inner.begin(), probes.inner.end());
    for (std::size_t k = 0; k < mesh.indices.size(); k += 3)
      add_face({mesh.indices[k], mesh.indices[k + 1], mesh.indices[k + 2]});
    // Probes are sorted into columns, so that each face tests only the probes in its bounding box.
    std::vector<std::pair<std::pair<int, int>, std::size_t>> sorted;
    sorted.reserve(probes_.size());
    for (std::size_t k = 0; k < probes_.size(); ++k) sorted.push_back({{probes_[k].at.x / column, probes_[k].at.y}, k});
    std::ranges::sort(sorted);
    std::vector<bool> placed(probes_.size());
    for (Face& face : faces_) {
      const glm::ivec2 low = glm::min(corner(face, 0), glm::min(corner(face, 1), corner(face, 2)));
      const glm::ivec2 high = glm::max(corner(face, 0), glm::max(corner(face, 1), corner(face, 2)));
      for (int x = low.x / column; x <= high.x / column; ++x) {
        auto next = std::ranges::lower_bound(sorted, std::pair(std::pair(x, low.y), std::size_t{0}));
        for (; next != sorted.end() && next->first <= std::pair(x, high.y); ++next) {
          if (placed[next->second] || !contains(face, probes_[next->second].at)) continue;
          placed[next->second] = true;
          face.probes.push_back(next->second);
        }
      }
    }
    for (std::size_t face = 0; face < faces_.size(); ++face) queue_worst(face);
  }

  void run(std::size_t max_vertices) {
    while (!queue_.empty() && mesh_.vertices.size() < max_vertices) {
      const auto [excess, face, probe] = queue_.top();
      queue_.pop();
      if (faces_[face].alive) insert(face, probe);
    }
    mesh_.indices.clear();
    for (const Face& face : faces_) {
      if (face.alive) mesh_.indices.insert(mesh_.indices.end(), face.corners.begin(), face.corners.end());
    }
  }

 private:
  static constexpr int column = 16;

  struct Face {
    std::array<std::uint32_t, 3> corners{};
    std::vector<std::size_t> probes;
    bool alive = true;
  };

  static std::uint64_t edge_key(std::uint32_t from, std::uint32_t to) { return std::uint64_t{from} << 32U | to; }

  [[nodiscard]] const glm::ivec2& corner(const Face& face, int k) const { return mesh_.vertices[face.corners[k % 3]]; }
  /// Returns the barycentric weight of corner `k` at a point, times twice the face's area.
  [[nodiscard]] std::int64_t weight(const Face& face, int k, const glm::ivec2& at) const {
    return doubled_area(at, corner(face, k + 1), corner(face, k + 2));
  }
  [[nodiscard]] bool contains(const Face& face, const glm::ivec2& at) const {
    return weight(face, 0, at) >= 0 && weight(face, 1, at) >= 0 && weight(face, 2, at) >= 0;
  }

  void add_face(const std::array<std::uint32_t, 3>& corners) {
    for (int k = 0; k < 3; ++k) face_of_edge_[edge_key(corners[k], corners[(k + 1) % 3])] = faces_.size();
    faces_.push_back({corners});
  }

  void remove_face(std::size_t index, std::vector<std::size_t>& loose_probes) {
    Face& face = faces_[index];
    face.alive = false;
    for (int k = 0; k < 3; ++k) face_of_edge_.erase(edge_key(face.corners[k], face.corners[(k + 1) % 3]));
    loose_probes.insert(loose_probes.end(), face.probes.begin(), face.probes.end());
    face.probes = {};
  }

  void queue_worst(std::size_t index) {
    const Face& face = faces_[index];
    const auto area = static_cast<double>(weight(face, 0, corner(face, 0)));
    std::pair<double, std::size_t> worst{0.0, 0};
    for (const std::size_t k : face.probes) {
      const Probe& probe = probes_[k];
      double sum = 0.0;
      for (int n = 0; n < 3; ++n) sum += static_cast<double>(weight(face, n, probe.at)) * heights_[face.corners[n]];
      const double excess = k < border_count_ ? HUGE_VAL : std::abs(sum / area - probe.height) - probe.tolerance;
      if (excess <= 0.0) continue;
      const bool is_corner = probe.at == corner(face, 0) || probe.at == corner(face, 1) || probe.at == corner(face, 2);
      if (!is_corner) worst = std::max(worst, {excess, k});
    }
    if (worst.first > 0.0) queue_.emplace(worst.first, index, worst.second);
  }

  /// Inserts a probe into a face. It removes the face, and each neighbor in turn whose circumcircle contains the probe,
  /// and fills the hole with a fan around the new vertex.
  void insert(std::size_t index, std::size_t probe) {
    const glm::ivec2 at = probes_[probe].at;
    const auto vertex = static_cast<std::uint32_t>(mesh_.vertices.size());
    mesh_.vertices.push_back(at);
    heights_.push_back(probes_[probe].height);
    const auto [a, b, c] = faces_[index].corners;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> open{{a, b}, {b, c}, {c, a}};
    std::vector<std::size_t> loose_probes;
    remove_face(index, loose_probes);
    const std::size_t first_new = faces_.size();
    while (!open.empty()) {
      const auto [from, to] = open.back();
      open.pop_back();
      const glm::ivec2 start = mesh_.vertices[from];
      const glm::ivec2 end = mesh_.vertices[to];
      const bool on_edge = doubled_area(start, end, at) == 0;
      if (const auto beyond = face_of_edge_.find(edge_key(to, from)); beyond != face_of_edge_.end()) {
        const std::array<std::uint32_t, 3> corners = faces_[beyond->second].corners;
        const std::uint32_t apex = corners[0] + corners[1] + corners[2] - from - to;
        if (on_edge || in_circumcircle(end, start, mesh_.vertices[apex], at)) {
          remove_face(beyond->second, loose_probes);
          open.insert(open.end(), {{from, apex}, {apex, to}});
          continue;
        }
      }
      if (!on_edge) add_face({from, to, vertex});
    }
    for (const std::size_t k : loose_probes) {
      const auto home = std::find_if(faces_.begin() + static_cast<std::ptrdiff_t>(first_new), faces_.end(),
                                     [&](const Face& face) { return contains(face, probes_[k].at); });
      home->probes.push_back(k);
    }
    for (std::size_t face = first_new; face < faces_.size(); ++face) queue_worst(face);
  }

  Triangles& mesh_;
  std::vector<double>& heights_;
  std::vector<Probe> probes_;  ///< The border's probes come first.
  std::size_t border_count_;
  std::vector<Face> faces_;
  std::unordered_map<std::uint64_t, std::size_t> face_of_edge_;  ///< The face on the left of each directed edge.
  /// Each entry describes a face's worst probe: its excess over its tolerance, the face, and the probe. Entries of
  /// removed faces are skipped when they reach the top.
  std::priority_queue<std::tuple<double, std::size_t, std::size_t>> queue_;
};

}  // namespace

void refine(Triangles& mesh, std::vector<double>& heights, const Probes& probes, std::size_t max_vertices) {
  GreedyInsertion(mesh, heights, probes).run(max_vertices);
}

}  // namespace stillpoint::engine::tiles
