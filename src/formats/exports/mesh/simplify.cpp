#include "formats/exports/mesh/simplify.h"

#include <algorithm>
#include <cmath>

namespace stillpoint::engine::tiles {
namespace {

/// Computes each sample's error from the finest level up, and then splits triangles from the coarsest level down. A
/// sample's error includes the errors of the samples that depend on it, so the two triangles on a hypotenuse always
/// split together, and the mesh has no cracks.
class RtinBuilder {
 public:
  RtinBuilder(const HeightGrid& grid, int widest, double error)
      : grid_(grid), error_(error), errors_(grid.heights.size()), numbers_(grid.heights.size(), unused) {
    for (int half = 1; half < widest; half *= 2) {
      const int quarter = half / 2;
      for (int j = 0; j <= grid.steps.y; j += half) {
        const bool across = j / half % 2 == 1;
        for (int i = across ? 0 : half; i <= grid.steps.x; i += 2 * half)
          compute_error({i, j}, across ? glm::ivec2(0, half) : glm::ivec2(half, 0), {quarter, quarter});
      }
      for (int j = half; j < grid.steps.y; j += 2 * half) {
        for (int i = half; i < grid.steps.x; i += 2 * half) compute_error({i, j}, diagonal_at({i, j}, half), {half, 0});
      }
    }
    for (int j = 0; j < grid.steps.y; j += widest) {
      for (int i = 0; i < grid.steps.x; i += widest) {
        const glm::ivec2 middle = glm::ivec2(i, j) + widest / 2;
        const glm::ivec2 diagonal = diagonal_at(middle, widest / 2);
        const glm::ivec2 left(-diagonal.y, diagonal.x);
        add(middle - diagonal, middle + diagonal, middle + left);
        add(middle + diagonal, middle - diagonal, middle - left);
      }
    }
  }

  Triangles result;

 private:
  static constexpr std::uint32_t unused = UINT32_MAX;

  [[nodiscard]] std::size_t index(const glm::ivec2& at) const {
    return static_cast<std::size_t>(at.y) * (grid_.steps.x + 1) + at.x;
  }

  /// Returns the offset from a square's center to one end of its diagonal. The diagonal points at the center of the
  /// parent square.
  static glm::ivec2 diagonal_at(const glm::ivec2& middle, int half) {
    return {half, (middle.x / (2 * half) + middle.y / (2 * half)) % 2 == 0 ? half : -half};
  }

  /// Computes a bound on how far the mesh moves if a sample, and all samples that depend on it, are left out. The
  /// sample bisects the edge from `at - along` to `at + along`. The samples that depend on it directly are at the four
  /// quarter turns of the offset `finer`.
  void compute_error(const glm::ivec2& at, const glm::ivec2& along, glm::ivec2 finer) {
    float& sample_error = errors_[index(at)];
    sample_error = HUGE_VALF;
    if (at.x == 0 || at.y == 0 || at.x == grid_.steps.x || at.y == grid_.steps.y) return;
    float below = 0.0F;
    for (int turn = 0; turn < 4 && finer != glm::ivec2(0); ++turn, finer = {-finer.y, finer.x})
      below = std::max(below, errors_[index(at + finer)]);
    const auto height = [&](const glm::ivec2& of) { return static_cast<double>(grid_.heights[index(of)]); };
    const glm::dvec2 half_edge = glm::dvec2(along) * grid_.spacing;
    sample_error = below + static_cast<float>(std::abs(height(at) - (height(at - along) + height(at + along)) / 2) +
                                              glm::dot(half_edge, half_edge) * grid_.curvature / 2);
  }

  /// Emits a triangle whose hypotenuse runs from `first` to `second`, or its two halves if its error is too large.
  void add(const glm::ivec2& first, const glm::ivec2& second, const glm::ivec2& apex) {
    const glm::ivec2 sum = first + second;
    if (sum.x % 2 == 0 && sum.y % 2 == 0 && errors_[index(sum / 2)] > error_) {
      add(apex, first, sum / 2);
      add(second, apex, sum / 2);
      return;
    }
    for (const glm::ivec2& corner : {first, second, apex}) {
      std::uint32_t& number = numbers_[index(corner)];
      if (number == unused) {
        number = static_cast<std::uint32_t>(result.vertices.size());
        result.vertices.push_back(corner);
      }
      result.indices.push_back(number);
    }
  }

  const HeightGrid& grid_;
  double error_;
  std::vector<float> errors_;
  std::vector<std::uint32_t> numbers_;
};

}  // namespace

Triangles simplify(const HeightGrid& grid, int widest, double error) {
  return std::move(RtinBuilder(grid, widest, error).result);
}

}  // namespace stillpoint::engine::tiles
