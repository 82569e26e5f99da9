#include "world/scene/object.h"

#include <fmt/format.h>

#include "base/checks.h"
#include "base/errors.h"
#include "base/space/trigonometry.h"
#include "formats/models/model.h"

namespace stillpoint::engine {

std::string text_of(const ObjectId& id) { return fmt::format("{:016x}{:016x}", id.issuer, id.serial); }

glm::dvec3 Object::center_offset() const {
  return has_feet() ? motion.rotation * glm::dvec3(0.0, 0.0, shape.height / 2) : glm::dvec3(0.0);
}

double ObjectAppearance::bounding_radius() const {
  if (!model) return 0.0;
  return glm::length(glm::max(-(origin + glm::dvec3(model->low) * scale), origin + glm::dvec3(model->high) * scale));
}

double Object::bounding_radius() const {
  return std::max(has_feet() ? shape.height : shape.solid().outer_radius(), appearance.bounding_radius());
}

SurfaceDistance Object::signed_distance(const glm::dvec3& offset, double radius) const {
  const SurfaceDistance own = shape.solid().gap(glm::conjugate(motion.rotation) * (offset - center_offset()));
  return {own.distance - radius, motion.rotation * own.normal};
}

void check_motion(Motion& motion, Mobility mobility) {
  if (mobility == Mobility::fixed && (motion.velocity != glm::dvec3(0.0) || motion.spin != glm::dvec3(0.0))) {
    throw Error("a fixed object has no velocity: give it a mass, or make it kinematic");
  }
  motion.rotation = check_rotation("the rotation", motion.rotation);
  check_length("the velocity", motion.velocity, Object::max_speed);
  check_length("the angular velocity", motion.spin / radians_per_degree,
               std::floor(Object::max_spin / radians_per_degree) + 1);
}

void check_data(std::string_view data) {
  if (data.size() > Object::max_data) throw Error("the data is past the limit of 1 MiB: keep it in the host, by tag");
}

void check_frame(Frame& frame, std::size_t bodies) {
  if (frame.body == Frame::no_body) {
    frame = Frame::system();
  } else {
    check_body(frame.body, bodies);
  }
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

void check_object(Object& object, std::size_t bodies) {
  check_frame(object.frame, bodies);
  check_motion(object.motion, object.mobility);
  if (object.name.size() > 256) throw Error("the name is past the limit of 256 bytes: shorten it");
  check_data(object.data);

  if (object.has_feet()) object.shape.form = Form::capsule;
  if (object.mobility == Mobility::flyer && object.shape.form != Form::sphere)
    throw Error("a flyer is a sphere: make it one");
  object.shape.check();

  if (object.mass == 0.0 && object.mobility > Mobility::dynamic) object.mass = 80.0;
  if (object.has_mass()) {
    if (object.mass == 0.0) throw Error("a dynamic object needs a mass: give one, in kilograms");
    check_range("the mass", object.mass, 1e-6, 1e15);
  } else if (object.mass != 0.0) {
    throw_error("a {} object has no mass: leave that out, or make it dynamic",
                mobility_names.at(static_cast<int>(object.mobility)));
  }

  check_range("the friction", object.material.friction, 0.0, 10.0);
  check_range("the restitution", object.material.restitution, 0.0, 1.0);
  check_range("the rolling resistance", object.material.rolling_resistance, 0.0, 10.0);

  const double max_step_height = object.mobility == Mobility::walker ? object.shape.height : 1e5;
  check_range("the slope limit", object.walker_settings.max_slope, 1.0, 89.0);
  check_range("the step height", object.walker_settings.step_height, 0.0, max_step_height);
  check_range("the acceleration", object.walker_settings.acceleration, 0.0, 1e9);
}

}  // namespace stillpoint::engine
