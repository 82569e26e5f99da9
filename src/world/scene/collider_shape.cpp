#include "world/scene/collider_shape.h"

#include "base/checks.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {

RoundedBox ColliderShape::solid() const {
  if (form == Form::box) return {glm::max(size / 2.0 - rounding, 0.0), rounding};
  return {{0.0, 0.0, form == Form::capsule ? height / 2 - radius : 0.0}, radius};
}

void ColliderShape::check() const {
  if (form == Form::box) {
    for (int axis = 0; axis < 3; ++axis) check_range("a side of the box", size[axis], min_size, max_size);
  } else {
    if (size != ColliderShape().size) throw Error("a size is for a box: make the form a box, or give a radius");
    check_range("the radius", radius, min_size, max_size / 2);
  }
  if (form == Form::capsule)
    check_range("the capsule's height, with its two round ends,", height, 2 * radius, max_size);
}

void ContactMaterial::check() const {
  check_range("the friction", friction, 0.0, 10.0);
  check_range("the restitution", restitution, 0.0, 1.0);
  check_range("the rolling resistance", rolling_resistance, 0.0, 10.0);
}

}  // namespace stillpoint::engine
