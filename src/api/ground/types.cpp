#include "api/ground/conversions.h"
#include "base/checks.h"

namespace stillpoint {

Vec3 operator-(const Position& to, const Position& from) { return to_public(to_engine(to) - to_engine(from)); }

Position operator+(const Position& from, const Vec3& meters) { return to_public(to_engine(from) + to_engine(meters)); }

Vec3 operator*(const Quat& rotation, const Vec3& vector) {
  return to_public(engine::check_rotation("the rotation", to_engine(rotation)) *
                   engine::check_length("the vector", to_engine(vector), 1e150));
}

}  // namespace stillpoint
