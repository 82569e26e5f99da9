// The C API's floating origin, stepped origin and centimeters.

#include "api/c/boundary.h"
#include "stillpoint/stepped_origin.h"

using namespace stillpoint;
using namespace stillpoint::c;

// NOLINTBEGIN(readability-identifier-naming)
struct stillpoint_origin {
  FloatingOrigin origin;
};

struct stillpoint_stepped {
  SteppedOrigin origin;
};
// NOLINTEND(readability-identifier-naming)

namespace {

template <class Handle>
auto& origin_of(Handle* handle) {
  return needed(handle, "origin")->origin;
}

SteppedOptions options_of(const stillpoint_stepped_options* given) {
  if (given == nullptr) return {};
  const stillpoint_stepped_options own = Sized(given, "options").get();
  return {axes_of(own.layout, own.units_per_meter),
          cpp(own.scene),
          own.step,
          own.hysteresis,
          own.range,
          own.margin,
          own.largest_object};
}

template <class Integer>
std::array<Integer, 3> triple(const Integer* centimeters) {
  return {*needed(centimeters, "centimeters"), centimeters[1], centimeters[2]};
}

}  // namespace

stillpoint_status stillpoint_origin_create(int32_t layout, double units_per_meter, stillpoint_origin** origin) {
  return giving(origin, [&] { return new stillpoint_origin{FloatingOrigin(axes_of(layout, units_per_meter))}; });
}

void stillpoint_origin_destroy(stillpoint_origin* origin) { delete origin; }

stillpoint_status stillpoint_origin_center_on(stillpoint_origin* origin, stillpoint_position position,
                                              stillpoint_quat scene) {
  return guarded([&] { origin_of(origin).center_on(cpp(position), cpp(scene)); });
}

stillpoint_status stillpoint_origin_move(stillpoint_origin* origin, stillpoint_vec3 step) {
  return guarded([&] { origin_of(origin).move(cpp(step)); });
}

stillpoint_status stillpoint_origin_to_host(const stillpoint_origin* origin, stillpoint_position position,
                                            stillpoint_vec3* point) {
  return giving(point, [&] { return plain(origin_of(origin).to_host(cpp(position))); });
}

stillpoint_status stillpoint_origin_from_host(const stillpoint_origin* origin, stillpoint_vec3 point,
                                              stillpoint_position* position) {
  return giving(position, [&] { return plain(origin_of(origin).from_host(cpp(point))); });
}

stillpoint_status stillpoint_origin_vector_to_host(const stillpoint_origin* origin, stillpoint_vec3 vector,
                                                   stillpoint_vec3* result) {
  return giving(result, [&] { return plain(origin_of(origin).vector_to_host(cpp(vector))); });
}

stillpoint_status stillpoint_origin_vector_from_host(const stillpoint_origin* origin, stillpoint_vec3 vector,
                                                     stillpoint_vec3* result) {
  return giving(result, [&] { return plain(origin_of(origin).vector_from_host(cpp(vector))); });
}

stillpoint_status stillpoint_origin_rotation_to_host(const stillpoint_origin* origin, stillpoint_quat rotation,
                                                     stillpoint_quat* result) {
  return giving(result, [&] { return plain(origin_of(origin).rotation_to_host(cpp(rotation))); });
}

stillpoint_status stillpoint_origin_rotation_from_host(const stillpoint_origin* origin, stillpoint_quat rotation,
                                                       stillpoint_quat* result) {
  return giving(result, [&] { return plain(origin_of(origin).rotation_from_host(cpp(rotation))); });
}

template <>
stillpoint_stepped_options stillpoint::c::defaults() {
  const SteppedOptions own;
  return {0,
          STILLPOINT_Z_UP_RIGHT_HANDED,
          own.axes.units_per_meter,
          plain(own.scene),
          own.step,
          own.hysteresis,
          own.range,
          own.margin,
          own.largest_object};
}

stillpoint_status stillpoint_stepped_options_init(stillpoint_stepped_options* options, size_t size) {
  return initialize(options, size);
}

stillpoint_status stillpoint_stepped_create(const stillpoint_stepped_options* options, stillpoint_stepped** origin) {
  return giving(origin, [&] { return new stillpoint_stepped{SteppedOrigin(options_of(options))}; });
}

void stillpoint_stepped_destroy(stillpoint_stepped* origin) { delete origin; }

stillpoint_status stillpoint_stepped_follow(stillpoint_stepped* origin, stillpoint_position camera,
                                            stillpoint_origin_shift* shift) {
  return filling(shift, [&] {
    const Position before = origin_of(origin).position();
    const OriginShift own = origin->origin.follow(cpp(camera)).value_or(OriginShift{before, before, {}});
    return stillpoint_origin_shift{0, own.from != own.to, plain(own.from), plain(own.to), plain(own.scene)};
  });
}

stillpoint_status stillpoint_stepped_to_host(const stillpoint_stepped* origin, stillpoint_position position,
                                             stillpoint_vec3* point, bool* in_range) {
  return giving(point, [&] {
    const bool inside = origin_of(origin).to_host(cpp(position)).has_value();
    if (in_range != nullptr) *in_range = inside;
    return plain(origin->origin.to_host_clamped(cpp(position)));
  });
}

stillpoint_status stillpoint_stepped_from_host(const stillpoint_stepped* origin, stillpoint_vec3 point,
                                               stillpoint_position* position) {
  return giving(position, [&] { return plain(origin_of(origin).from_host(cpp(point))); });
}

stillpoint_status stillpoint_to_centimeters(stillpoint_position position, stillpoint_position zero,
                                            int32_t* centimeters) {
  return guarded(
      [&] { std::ranges::copy(to_centimeters(cpp(position), cpp(zero)), needed(centimeters, "centimeters")); });
}

stillpoint_status stillpoint_to_unsigned_centimeters(stillpoint_position position, stillpoint_position zero,
                                                     uint32_t* centimeters) {
  return guarded([&] {
    std::ranges::copy(to_unsigned_centimeters(cpp(position), cpp(zero)), needed(centimeters, "centimeters"));
  });
}

stillpoint_status stillpoint_from_centimeters(const int32_t* centimeters, stillpoint_position zero,
                                              stillpoint_position* position) {
  return giving(position, [&] { return plain(from_centimeters(triple(centimeters), cpp(zero))); });
}

stillpoint_status stillpoint_from_unsigned_centimeters(const uint32_t* centimeters, stillpoint_position zero,
                                                       stillpoint_position* position) {
  return giving(position, [&] { return plain(from_unsigned_centimeters(triple(centimeters), cpp(zero))); });
}
