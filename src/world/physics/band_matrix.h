#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace stillpoint::engine::physics {

/// The lower half of a symmetric, positive definite band matrix, and its Cholesky factorization. Bullet's own direct
/// solvers are dense, so their cost grows with the cube of a tower's height.
class BandMatrix {
 public:
  /// `width` counts the diagonal too.
  void set_identity(int size, int width) {
    size_ = size;
    width_ = width;
    entries_.assign(static_cast<std::size_t>(size) * width, 0.0);
    for (int k = 0; k < size; ++k) at(k, k) = 1.0;
  }

  /// The entries of a row are contiguous. The column must be at most the row, and less than `width` before it.
  double& at(int row, int column) { return entries_[static_cast<std::size_t>(row + 1) * (width_ - 1) + column]; }

  /// Replaces the matrix with its factor. Returns false if rounding has made it indefinite.
  bool factor() {
    for (int i = 0; i < size_; ++i) {
      for (int j = first_column(i); j <= i; ++j) {
        const double rest = at(i, j) - product(i, j, &at(j, first_column(i)));
        if (j == i && !(rest > 0.0)) return false;
        // The diagonal holds reciprocals.
        at(i, j) = j == i ? 1.0 / std::sqrt(rest) : rest * at(j, j);
      }
    }
    return true;
  }

  /// Multiplies a vector by the inverse of the factored matrix.
  void solve(std::span<double> vector) {
    for (int i = 0; i < size_; ++i) vector[i] = (vector[i] - product(i, i, &vector[first_column(i)])) * at(i, i);
    for (int i = size_ - 1; i >= 0; --i) {
      vector[i] *= at(i, i);
      for (int j = first_column(i); j < i; ++j) vector[j] -= at(i, j) * vector[i];
    }
  }

 private:
  [[nodiscard]] int first_column(int row) const { return std::max(row - width_ + 1, 0); }
  /// Returns the dot product of a row's entries before the column `end` with as many numbers.
  double product(int row, int end, const double* numbers) {
    return std::transform_reduce(&at(row, first_column(row)), &at(row, end), numbers, 0.0);
  }

  int size_ = 0;
  int width_ = 0;
  std::vector<double> entries_;
};

}  // namespace stillpoint::engine::physics
