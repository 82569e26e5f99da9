#include "stillpoint/stepped_origin.h"

#include "api/ground/host_space.h"
#include "base/space/centimeters.h"
#include "base/space/stepped_origin.h"

namespace stillpoint {
namespace {

template <class Integer>
std::array<Integer, 3> narrow_centimeters(const Position& position, const Position& zero) {
  const auto [x, y, z] = engine::to_centimeters(to_engine(position), to_engine(zero), std::is_signed_v<Integer>);
  return {static_cast<Integer>(x), static_cast<Integer>(y), static_cast<Integer>(z)};
}

}  // namespace

struct SteppedOrigin::State {
  HostSpace space;
  engine::SteppedOrigin origin;
};

SteppedOrigin::SteppedOrigin(const SteppedOptions& options)
    : state_(std::make_unique<State>(State{HostSpace(options.axes, options.scene),
                                           engine::SteppedOrigin({options.step, options.hysteresis, options.range,
                                                                  options.margin, options.largest_object})})) {}

SteppedOrigin::~SteppedOrigin() = default;

std::optional<OriginShift> SteppedOrigin::follow(const Position& camera) {
  const engine::Position from = state_->origin.position();
  // Working on a copy leaves the origin unchanged if computing the shift throws.
  engine::SteppedOrigin next = state_->origin;
  if (!next.follow(to_engine(camera))) return std::nullopt;
  const OriginShift shift{to_public(from), to_public(next.position()),
                          to_public(state_->space.to_host(from - next.position()))};
  state_->origin = next;
  return shift;
}

Position SteppedOrigin::position() const { return to_public(state_->origin.position()); }

std::optional<Vec3> SteppedOrigin::to_host(const Position& position) const {
  const std::optional<glm::dvec3> offset = state_->origin.culled(to_engine(position));
  return offset ? std::optional(to_public(state_->space.to_host(*offset))) : std::nullopt;
}

Vec3 SteppedOrigin::to_host_clamped(const Position& position) const {
  return to_public(state_->space.to_host(state_->origin.clamped(to_engine(position))));
}

Position SteppedOrigin::from_host(const Vec3& point) const {
  return to_public(state_->origin.position() + state_->space.from_host(point));
}

Centimeters to_centimeters(const Position& position, const Position& zero) {
  return narrow_centimeters<std::int32_t>(position, zero);
}

UnsignedCentimeters to_unsigned_centimeters(const Position& position, const Position& zero) {
  return narrow_centimeters<std::uint32_t>(position, zero);
}

Position from_centimeters(const Centimeters& centimeters, const Position& zero) {
  return to_public(engine::from_centimeters({centimeters[0], centimeters[1], centimeters[2]}, to_engine(zero)));
}

Position from_unsigned_centimeters(const UnsignedCentimeters& centimeters, const Position& zero) {
  return to_public(engine::from_centimeters({centimeters[0], centimeters[1], centimeters[2]}, to_engine(zero)));
}

}  // namespace stillpoint
