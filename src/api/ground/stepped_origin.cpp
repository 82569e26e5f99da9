#include "stillpoint/stepped_origin.h"

#include "api/ground/host_space.h"
#include "base/space/centimeters.h"
#include "base/space/stepped_origin.h"

namespace stillpoint {
namespace {

template <class Integer>
std::array<Integer, 3> narrowed(const Position& position, const Position& zero) {
  const auto [x, y, z] = engine::to_centimeters(in(position), in(zero), std::is_signed_v<Integer>);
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
  engine::SteppedOrigin next = state_->origin;
  if (!next.follow(in(camera))) return std::nullopt;
  const OriginShift shift{out(from), out(next.position()), out(state_->space.to_host(from - next.position()))};
  state_->origin = next;
  return shift;
}

Position SteppedOrigin::position() const { return out(state_->origin.position()); }

std::optional<Vec3> SteppedOrigin::to_host(const Position& position) const {
  const std::optional<glm::dvec3> offset = state_->origin.culled(in(position));
  return offset ? std::optional(out(state_->space.to_host(*offset))) : std::nullopt;
}

Vec3 SteppedOrigin::to_host_clamped(const Position& position) const {
  return out(state_->space.to_host(state_->origin.clamped(in(position))));
}

Position SteppedOrigin::from_host(const Vec3& point) const {
  return out(state_->origin.position() + state_->space.from_host(point));
}

Centimeters to_centimeters(const Position& position, const Position& zero) {
  return narrowed<std::int32_t>(position, zero);
}

UnsignedCentimeters to_unsigned_centimeters(const Position& position, const Position& zero) {
  return narrowed<std::uint32_t>(position, zero);
}

Position from_centimeters(const Centimeters& centimeters, const Position& zero) {
  return out(engine::from_centimeters({centimeters[0], centimeters[1], centimeters[2]}, in(zero)));
}

Position from_unsigned_centimeters(const UnsignedCentimeters& centimeters, const Position& zero) {
  return out(engine::from_centimeters({centimeters[0], centimeters[1], centimeters[2]}, in(zero)));
}

}  // namespace stillpoint
