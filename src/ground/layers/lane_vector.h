#pragma once

#include "base/space/vectors.h"
#include "ground/noise/lanes.h"

namespace stillpoint::engine::terrain {

/// The 3D vector of one lane. glm's vectors are unions, which stop compilers from vectorizing a loop.
template <class T>
struct Vector {
  T x, y, z;

  template <class From>
  STILLPOINT_INLINE static Vector at(const noise::Planes3<From>& planes, int i) {
    return {static_cast<T>(planes[0][i]), static_cast<T>(planes[1][i]), static_cast<T>(planes[2][i])};
  }
  template <class To>
  STILLPOINT_INLINE void store(noise::Planes3<To>& planes, int i) const {
    planes[0][i] = x;
    planes[1][i] = y;
    planes[2][i] = z;
  }
  template <class To>
  STILLPOINT_INLINE void add_to(noise::Planes3<To>& planes, int i) const {
    planes[0][i] += x;
    planes[1][i] += y;
    planes[2][i] += z;
  }

  STILLPOINT_INLINE Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
  STILLPOINT_INLINE Vector operator-(const Vector& b) const { return {x - b.x, y - b.y, z - b.z}; }
  STILLPOINT_INLINE Vector operator*(T factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] STILLPOINT_INLINE T dot(const Vector& b) const { return x * b.x + y * b.y + z * b.z; }
  [[nodiscard]] STILLPOINT_INLINE Vector cross(const Vector& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
  /// Returns the horizontal part of the vector, given the unit vector `up`.
  [[nodiscard]] STILLPOINT_INLINE Vector level(const Vector& up) const { return *this - up * dot(up); }
};

/// A rotation matrix for use inside a vectorized loop.
template <class T>
struct Rotation {
  Vector<T> x, y, z;  ///< The columns.

  explicit Rotation(const glm::dmat3& matrix) : x(column(matrix[0])), y(column(matrix[1])), z(column(matrix[2])) {}

  [[nodiscard]] STILLPOINT_INLINE Vector<T> apply(const Vector<T>& v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] STILLPOINT_INLINE Vector<T> undo(const Vector<T>& v) const { return {x.dot(v), y.dot(v), z.dot(v)}; }

 private:
  static Vector<T> column(const glm::dvec3& v) {
    return {static_cast<T>(v.x), static_cast<T>(v.y), static_cast<T>(v.z)};
  }
};

}  // namespace stillpoint::engine::terrain
