#include "api/ground/host_space.h"
#include "base/checks.h"

namespace stillpoint {
namespace {

glm::dmat3 matrix_of(const Quat& rotation) {
  return glm::mat3_cast(engine::check_rotation("the rotation", to_engine(rotation)));
}

}  // namespace

HostSpace::HostSpace(const HostAxes& axes, const Quat& scene)
    : scale(engine::check_range("the number of units in a meter", axes.units_per_meter, 1e-9, 1e9)) {
  using Layout = HostAxes::Layout;
  const Layout layout = checked_enum("the layout", axes.layout, Layout::z_up_left_handed);
  if (layout == Layout::y_up_right_handed) host_from_local = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
  if (layout == Layout::y_up_left_handed) host_from_local = {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
  if (layout == Layout::z_up_left_handed) host_from_local = {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
  host_from_frame = host_from_local * glm::transpose(matrix_of(scene));
}

glm::dvec3 HostSpace::from_host(const Vec3& vector) const {
  return engine::check_length("the vector", to_engine(vector), 1e150) * host_from_frame / scale;
}

Quat HostSpace::to_host(const Quat& rotation) const {
  return to_public(glm::quat_cast(host_from_frame * matrix_of(rotation) * glm::transpose(host_from_local)));
}

Quat HostSpace::from_host(const Quat& rotation) const {
  return to_public(glm::quat_cast(glm::transpose(host_from_frame) * matrix_of(rotation) * host_from_local));
}

struct FloatingOrigin::State {
  HostAxes axes;
  HostSpace space;
  engine::MovingPoint origin;
};

FloatingOrigin::FloatingOrigin(const HostAxes& axes)
    : state_(std::make_unique<State>(State{axes, HostSpace(axes), engine::MovingPoint()})) {}

FloatingOrigin::~FloatingOrigin() = default;

void FloatingOrigin::center_on(const Position& position, const Quat& scene) {
  state_->space = HostSpace(state_->axes, scene);
  state_->origin = engine::MovingPoint(to_engine(position));
}

void FloatingOrigin::move(const Vec3& step) { state_->origin.move(state_->space.from_host(step)); }

Position FloatingOrigin::position() const { return to_public(state_->origin.position()); }

Vec3 FloatingOrigin::to_host(const Position& position) const {
  return to_public(state_->space.to_host(to_engine(position) - state_->origin.position()));
}

Position FloatingOrigin::from_host(const Vec3& point) const {
  return to_public(state_->origin.position() + state_->space.from_host(point));
}

Vec3 FloatingOrigin::vector_to_host(const Vec3& vector) const {
  return to_public(state_->space.to_host(engine::check_length("the vector", to_engine(vector), 1e150)));
}

Vec3 FloatingOrigin::vector_from_host(const Vec3& vector) const { return to_public(state_->space.from_host(vector)); }

Quat FloatingOrigin::rotation_to_host(const Quat& rotation) const { return state_->space.to_host(rotation); }

Quat FloatingOrigin::rotation_from_host(const Quat& rotation) const { return state_->space.from_host(rotation); }

}  // namespace stillpoint
