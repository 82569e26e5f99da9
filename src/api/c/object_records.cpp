// Converts objects, their parts and their contacts between the C structs and the C++ records.

#include "api/c/records.h"
#include "world/scene/object.h"

using namespace stillpoint;
using namespace stillpoint::c;

namespace {

template <class T>
const T* data_or_null(const std::vector<T>& values) {
  return values.empty() ? nullptr : values.data();
}

const stillpoint_vec3* to_c_points(const Vec3* points) { return reinterpret_cast<const stillpoint_vec3*>(points); }

std::vector<Vec3> points_of(const stillpoint_vec3* points, std::size_t count) {
  std::vector<Vec3> converted;
  for (const stillpoint_vec3& point : span_of(points, count, "points")) converted.push_back(from_c(point));
  return converted;
}

/// Converts each struct of a caller's array.
template <class Struct, class Convert>
auto list_of(const Struct* first, std::size_t count, std::string_view name, const Convert& convert) {
  const Sized given(first, name, count);
  std::vector<decltype(convert(Struct{}))> values;
  values.reserve(count);
  for (std::size_t k = 0; k < count; ++k) values.push_back(convert(given.get(k)));
  return values;
}

/// The result points into `part`.
stillpoint_part to_c_part(const Part& part) {
  return {sizeof(stillpoint_part),
          to_c(part.position),
          to_c(part.attitude),
          static_cast<int>(part.form),
          part.radius,
          part.height,
          to_c(part.size),
          to_c_points(data_or_null(part.points)),
          part.points.size(),
          part.mass,
          part.fuel,
          part.name.c_str(),
          part.color ? part.color->data() : nullptr,
          1};
}

/// The result points into `object`, and has no parts, wheels, wings, engines or lights.
stillpoint_object to_c_object(const Object& object) {
  return {0,
          to_c(object.motion),
          static_cast<int>(object.mobility),
          static_cast<int>(object.form),
          object.mass,
          object.radius,
          object.height,
          to_c(object.size),
          object.friction,
          object.restitution,
          object.rolling_resistance,
          object.max_slope,
          object.step_height,
          object.acceleration,
          object.tag,
          object.name.c_str(),
          object.data.data(),
          object.data.size(),
          object.model.c_str(),
          object.scale,
          to_c(object.model_origin),
          object.color ? object.color->data() : nullptr,
          object.player,
          object.owner.c_str(),
          1,
          to_c_points(data_or_null(object.points)),
          object.points.size(),
          data_or_null(object.triangles),
          object.triangles.size() / 3,
          object.center_of_mass ? to_c_points(&*object.center_of_mass) : nullptr,
          object.drag ? &*object.drag : nullptr,
          object.layer,
          ~object.collides_with,
          object.trigger,
          object.interior,
          to_c(object.parent),
          object.gravity,
          object.jetpack,
          object.fuel,
          object.torque};
}

/// Converts records to the C structs in `kept`.
template <class Struct, class Record, class Convert>
void keep_list(const std::vector<Record>& records, const Convert& convert, std::vector<Struct>& kept,
               const Struct*& first, std::size_t& count) {
  kept.clear();
  for (const Record& record : records) kept.push_back(convert(record));
  first = data_or_null(kept);
  count = kept.size();
}

}  // namespace

stillpoint_object KeptObject::keep(Object object) {
  object_ = std::move(object);
  stillpoint_object result = to_c_object(object_);
  result.size = sizeof result;
  keep_list(object_.parts, to_c_part, parts_, result.parts, result.part_count);
  keep_list(object_.wheels, struct_of<stillpoint_wheel, Wheel>, wheels_, result.wheels, result.wheel_count);
  keep_list(object_.wings, struct_of<stillpoint_wing, Wing>, wings_, result.wings, result.wing_count);
  keep_list(object_.engines, struct_of<stillpoint_engine, Engine>, engines_, result.engines, result.engine_count);
  keep_list(object_.lights, struct_of<stillpoint_light, Light>, lights_, result.lights, result.light_count);
  result.secret = object_.secret.data();
  result.secret_length = object_.secret.size();
  return result;
}

stillpoint_object stillpoint::c::kept_object(Object object) {
  thread_local KeptObject last;
  return last.keep(std::move(object));
}

Part stillpoint::c::part_of(const stillpoint_part& given) {
  return {from_c(given.position),
          from_c(given.attitude),
          checked_enum("the form", given.form, Form::compound),
          given.radius,
          given.height,
          from_c(given.box_size),
          points_of(given.points, given.point_count),
          given.mass,
          given.fuel,
          text_or_empty(given.name),
          color_of(given.color)};
}

template <>
stillpoint_part stillpoint::c::defaults() {
  static const Part standard;
  stillpoint_part part = to_c_part(standard);
  part.name = nullptr;
  return part;
}

std::string_view stillpoint::c::checked_data(const void* data, std::size_t length) {
  const std::string_view bytes = bytes_of(data, length, "data");
  engine::check_data(bytes);
  return bytes;
}

Object stillpoint::c::object_of(const stillpoint_object* object) {
  const stillpoint_object given = Sized(object, "object").get();
  const std::span triangles = span_of(
      given.triangles, 3 * std::min(given.triangle_count, engine::ColliderShape::max_triangles + 1), "triangles");
  return {from_c(given.motion),
          checked_enum("the mobility", given.mobility, Mobility::automatic),
          given.mass,
          checked_enum("the form", given.form, Form::compound),
          given.radius,
          given.height,
          from_c(given.box_size),
          given.friction,
          given.restitution,
          given.rolling_resistance,
          given.max_slope,
          given.step_height,
          given.acceleration,
          given.tag,
          text_or_empty(given.name),
          std::string(checked_data(given.data, given.data_length)),
          text_or_empty(given.model),
          given.scale,
          from_c(given.model_origin),
          color_of(given.color),
          {},
          false,
          points_of(given.points, given.point_count),
          {triangles.begin(), triangles.end()},
          list_of(given.parts, given.part_count, "parts", part_of),
          given.center_of_mass != nullptr ? std::optional(from_c(*given.center_of_mass)) : std::nullopt,
          given.drag != nullptr ? std::optional(*given.drag) : std::nullopt,
          given.layer,
          ~given.ignored_layers,
          given.trigger,
          from_c(given.parent),
          given.interior,
          given.gravity,
          given.jetpack,
          list_of(given.wheels, given.wheel_count, "wheels", record_of<Wheel, stillpoint_wheel>),
          list_of(given.wings, given.wing_count, "wings", record_of<Wing, stillpoint_wing>),
          list_of(given.engines, given.engine_count, "engines", record_of<Engine, stillpoint_engine>),
          given.fuel,
          given.torque,
          list_of(given.lights, given.light_count, "lights", record_of<Light, stillpoint_light>),
          std::string(checked_data(given.secret, given.secret_length))};
}

void stillpoint::c::report_contacts(const std::vector<ContactEvent>& events,
                                    void (*on_contact)(void*, const stillpoint_contact*), void* user) {
  for (const ContactEvent& event : events) {
    const stillpoint_contact contact{.size = sizeof contact,
                                     .began = event.began,
                                     .scatter = event.scatter,
                                     .time = event.time,
                                     .first = to_c(event.first),
                                     .second = to_c(event.second),
                                     .frame = to_c(event.frame),
                                     .position = to_c(event.position),
                                     .normal = to_c(event.normal),
                                     .impulse = event.impulse,
                                     .trigger = event.trigger ? 1U : 0U};
    if (on_contact != nullptr) on_contact(user, &contact);
  }
}

template <>
stillpoint_object stillpoint::c::defaults() {
  static const Object standard;
  stillpoint_object object = to_c_object(standard);
  object.name = object.model = object.owner = nullptr;
  object.data = nullptr;
  return object;
}
