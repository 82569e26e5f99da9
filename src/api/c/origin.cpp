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
  return non_null(handle, "origin")->origin;
}

SteppedOptions options_of(const stillpoint_stepped_options* pointer) {
  const stillpoint_stepped_options given = read_options(pointer);
  const HostAxes axes = axes_of(given.layout, given.units_per_meter);
  return {axes, from_c(given.scene), given.step, given.hysteresis, given.range, given.margin, given.largest_object};
}

template <class Integer>
std::array<Integer, 3> read_triple(const Integer* centimeters) {
  return {*non_null(centimeters, "centimeters"), centimeters[1], centimeters[2]};
}

}  // namespace

stillpoint_status stillpoint_origin_create(int32_t layout, double units_per_meter, stillpoint_origin** origin) {
  return guarded(origin, [&] { return new stillpoint_origin{FloatingOrigin(axes_of(layout, units_per_meter))}; });
}

void stillpoint_origin_destroy(stillpoint_origin* origin) { delete origin; }

stillpoint_status stillpoint_origin_center_on(stillpoint_origin* origin, stillpoint_position position,
                                              stillpoint_quat scene) {
  return guarded([&] { origin_of(origin).center_on(from_c(position), from_c(scene)); });
}

stillpoint_status stillpoint_origin_move(stillpoint_origin* origin, stillpoint_vec3 step) {
  return guarded([&] { origin_of(origin).move(from_c(step)); });
}

stillpoint_status stillpoint_origin_to_host(const stillpoint_origin* origin, stillpoint_position position,
                                            stillpoint_vec3* point) {
  return guarded(point, [&] { return origin_of(origin).to_host(from_c(position)); });
}

stillpoint_status stillpoint_origin_from_host(const stillpoint_origin* origin, stillpoint_vec3 point,
                                              stillpoint_position* position) {
  return guarded(position, [&] { return origin_of(origin).from_host(from_c(point)); });
}

stillpoint_status stillpoint_origin_vector_to_host(const stillpoint_origin* origin, stillpoint_vec3 vector,
                                                   stillpoint_vec3* result) {
  return guarded(result, [&] { return origin_of(origin).vector_to_host(from_c(vector)); });
}

stillpoint_status stillpoint_origin_vector_from_host(const stillpoint_origin* origin, stillpoint_vec3 vector,
                                                     stillpoint_vec3* result) {
  return guarded(result, [&] { return origin_of(origin).vector_from_host(from_c(vector)); });
}

stillpoint_status stillpoint_origin_rotation_to_host(const stillpoint_origin* origin, stillpoint_quat rotation,
                                                     stillpoint_quat* result) {
  return guarded(result, [&] { return origin_of(origin).rotation_to_host(from_c(rotation)); });
}

stillpoint_status stillpoint_origin_rotation_from_host(const stillpoint_origin* origin, stillpoint_quat rotation,
                                                       stillpoint_quat* result) {
  return guarded(result, [&] { return origin_of(origin).rotation_from_host(from_c(rotation)); });
}

template <>
stillpoint_stepped_options stillpoint::c::defaults() {
  const SteppedOptions standard;
  return {.units_per_meter = standard.axes.units_per_meter,
          .scene = to_c(standard.scene),
          .step = standard.step,
          .hysteresis = standard.hysteresis,
          .range = standard.range,
          .margin = standard.margin,
          .largest_object = standard.largest_object};
}

stillpoint_status stillpoint_stepped_options_init(stillpoint_stepped_options* options, size_t size) {
  return initialize(options, size);
}

stillpoint_status stillpoint_stepped_create(const stillpoint_stepped_options* options, stillpoint_stepped** origin) {
  return guarded(origin, [&] { return new stillpoint_stepped{SteppedOrigin(options_of(options))}; });
}

void stillpoint_stepped_destroy(stillpoint_stepped* origin) { delete origin; }

stillpoint_status stillpoint_stepped_follow(stillpoint_stepped* origin, stillpoint_position camera,
                                            stillpoint_origin_shift* shift) {
  return guarded(shift, [&] {
    const Position before = origin_of(origin).position();
    const OriginShift move = origin->origin.follow(from_c(camera)).value_or(OriginShift{before, before, {}});
    return stillpoint_origin_shift{0, move.from != move.to, to_c(move.from), to_c(move.to), to_c(move.scene)};
  });
}

stillpoint_status stillpoint_stepped_to_host(const stillpoint_stepped* origin, stillpoint_position position,
                                             stillpoint_vec3* point, bool* in_range) {
  return guarded(point, [&] {
    const bool inside = origin_of(origin).to_host(from_c(position)).has_value();
    if (in_range != nullptr) *in_range = inside;
    return origin->origin.to_host_clamped(from_c(position));
  });
}

stillpoint_status stillpoint_stepped_from_host(const stillpoint_stepped* origin, stillpoint_vec3 point,
                                               stillpoint_position* position) {
  return guarded(position, [&] { return origin_of(origin).from_host(from_c(point)); });
}

stillpoint_status stillpoint_to_centimeters(stillpoint_position position, stillpoint_position zero,
                                            int32_t* centimeters) {
  return guarded(
      [&] { std::ranges::copy(to_centimeters(from_c(position), from_c(zero)), non_null(centimeters, "centimeters")); });
}

stillpoint_status stillpoint_to_unsigned_centimeters(stillpoint_position position, stillpoint_position zero,
                                                     uint32_t* centimeters) {
  return guarded([&] {
    std::ranges::copy(to_unsigned_centimeters(from_c(position), from_c(zero)), non_null(centimeters, "centimeters"));
  });
}

stillpoint_status stillpoint_from_centimeters(const int32_t* centimeters, stillpoint_position zero,
                                              stillpoint_position* position) {
  return guarded(position, [&] { return from_centimeters(read_triple(centimeters), from_c(zero)); });
}

stillpoint_status stillpoint_from_unsigned_centimeters(const uint32_t* centimeters, stillpoint_position zero,
                                                       stillpoint_position* position) {
  return guarded(position, [&] { return from_unsigned_centimeters(read_triple(centimeters), from_c(zero)); });
}
