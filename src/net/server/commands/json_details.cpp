// The keys of an object's JSON for its shape and for its part in the physics.

#include "net/server/commands/json_entries.h"
#include "world/file/entries.h"
#include "world/scene/field_numbers.h"

namespace stillpoint::engine::server {
namespace {

template <class Record>
void add_records(const std::vector<Record>& records, const glm::dvec3& origin, Json& json) {
  for (Record record : records) {
    record.position = vec3_of(vector_of(record.position) - origin);
    Json& own = json[std::string(Fields<Record>::name)].emplace_back(Json::object());
    Fields<Record>::each(
        [&](const char* name, Range /*limits*/, const auto& field) {
          using T = std::remove_cvref_t<decltype(field)>;
          if constexpr (std::is_same_v<T, Vec3>) {
            own[name] = list_of(vector_of(field));
          } else if constexpr (is_color<T>) {
            own[name] = color_text({field[0], field[1], field[2]});
          } else if constexpr (std::is_enum_v<T>) {
            own[name] = names_of(field).at(static_cast<int>(field));
          } else {
            own[name] = field;
          }
        },
        record);
  }
}

}  // namespace

void add_shape_keys(const ColliderShape& shape, Json& json) {
  json["shape"] = name_of(shape.form);
  if (shape.form == Form::box) json["size"] = list_of(shape.size);
  if (shape.form == Form::sphere || shape.form == Form::capsule || shape.form == Form::cylinder)
    json["radius"] = shape.radius;
  if (shape.form == Form::capsule || shape.form == Form::cylinder) json["height"] = shape.height;
  if (!shape.geometry) return;
  const Geometry& geometry = *shape.geometry;
  for (const glm::dvec3& point : geometry.points) json["points"].push_back(list_of(point));
  for (std::size_t k = 0; k < geometry.triangles.size(); k += 3)
    json["triangles"].push_back({geometry.triangles[k], geometry.triangles[k + 1], geometry.triangles[k + 2]});
  for (std::size_t k = 0; k < geometry.parts.size(); ++k) {
    const Part& part = geometry.parts[k];
    Json own{{"position", list_of(vector_of(part.position))}};
    add_shape_keys({part.form, part.radius, part.height, vector_of(part.size), geometry.hulls[k]}, own);
    for (const auto& [key, number] : {std::pair("heading", part.attitude.heading),
                                      {"pitch", part.attitude.pitch},
                                      {"roll", part.attitude.roll},
                                      {"mass", part.mass},
                                      {"fuel", part.fuel}}) {
      if (number != 0.0) own[key] = number;
    }
    if (!part.name.empty()) own["name"] = part.name;
    if (part.color) own["color"] = color_text({(*part.color)[0], (*part.color)[1], (*part.color)[2]});
    json["part"].push_back(std::move(own));
  }
}

void add_physics_keys(const Object& object, const glm::dvec3& origin, Json& json) {
  if (object.center_of_mass) json["center_of_mass"] = list_of(*object.center_of_mass - origin);
  if (object.drag) json["drag"] = *object.drag;
  if (object.filter.layer != 0) json["layer"] = object.filter.layer;
  if (object.filter.collides_with != all_layers) json["collides_with"] = Json::array();
  for (int layer = 0; layer < 32 && object.filter.collides_with != all_layers; ++layer) {
    if (CollisionFilter{layer}.is_in(object.filter.collides_with)) json["collides_with"].push_back(layer);
  }
  if (object.filter.trigger) json["trigger"] = true;
  if (object.interior) json["interior"] = true;
  const double torque = object.vehicle ? object.vehicle->torque : 0.0;
  for (const auto& [key, number] : {std::pair("gravity", object.gravity),
                                    {"jetpack", object.walker_settings.jetpack},
                                    {"fuel", object.fuel},
                                    {"torque", torque}}) {
    if (number != 0.0) json[key] = number;
  }
  add_records(object.lights, origin, json);
  if (!object.vehicle) return;
  add_records(object.vehicle->wheels, origin, json);
  add_records(object.vehicle->wings, origin, json);
  add_records(object.vehicle->engines, origin, json);
}

}  // namespace stillpoint::engine::server
