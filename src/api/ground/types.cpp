#include "api/ground/values.h"
#include "base/checks.h"

namespace stillpoint {

Vec3 operator-(const Position& to, const Position& from) { return out(in(to)-in(from)); }

Position operator+(const Position& from, const Vec3& meters) { return out(in(from) + in(meters)); }

Vec3 operator*(const Quat& rotation, const Vec3& vector) {
  return out(engine::check_rotation("the rotation", in(rotation)) *
             engine::check_length("the vector", in(vector), 1e150));
}

}  // namespace stillpoint
