#include <boost/algorithm/hex.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/errors.h"
#include "base/space/trigonometry.h"
#include "net/server/commands/command.h"
#include "net/server/commands/json_entries.h"
#include "net/server/http/query.h"
#include "world/file/entries.h"
#include "world/file/keys.h"

namespace stillpoint::engine::server {
namespace {

/// Returns whether an object's collision shape is the box or the mesh that `fit_to_model` would give it.
bool is_fitted(const Object& object) {
  if (!object.appearance.model || object.mobility > Mobility::dynamic || object.shape.geometry) return false;
  if (object.shape.form != Form::mesh && object.shape.form != Form::box) return false;
  Object twin{.appearance = object.appearance};
  fit_to_model(twin, object.shape.form);
  return twin.shape.size == object.shape.size && twin.appearance.origin == object.appearance.origin;
}

bool has_any(const Json& json, std::initializer_list<const char*> keys) {
  return std::ranges::any_of(keys, [&](const char* key) { return json.contains(key); });
}

/// Takes `data_hex` out of an object's JSON, and returns its bytes. A world file has no such key.
std::optional<std::string> take_hex_data(Json& json) {
  const Json hex = json.value("data_hex", Json());
  json.erase("data_hex");
  if (hex.is_null()) return std::nullopt;
  if (json.contains("data")) throw Error("give 'data' or 'data_hex', and not both");
  try {
    return boost::algorithm::unhex(hex.get<std::string>());
  } catch (const std::exception&) {
    throw Error("'data_hex' is not pairs of hexadecimal digits in quotes");
  }
}

}  // namespace

Object object_from(Json json, const World& world, AssetStore& assets) {
  // These keys are ignored so that a client can post an object exactly as it has read it.
  erase(json, {"id", "owner"});
  if (!has_any(json, {"at", "position", "orbit", "parent"}))
    throw Error("the object has no place: add \"at\": [LAT, LON, ALT]");
  const auto find_appearance = [&](const std::string& name, double scale) {
    ObjectAppearance look = assets.appearance_of(name, scale);
    if (json.contains("shape") && json["shape"] == "hull") look.model = assets.decoded(look.path);
    return look;
  };
  const auto find_object = [&](const world_file::Value& id) -> const Object& {
    return world.objects.at(protocol::decode_id(id.text()));
  };
  const std::optional<std::string> data = take_hex_data(json);
  Object object = world_file::read_object({*tree_of(json), "the object"}, world, find_appearance, find_object);
  if (data) object.data = *data;
  assets.load_triangles(object);
  return object;
}

Json json_of(const Object& object, const World& world, AssetStore& assets) {
  const Frame frame{std::max(object.frame.body, 0), true};
  const Body& body = world.bodies[frame.body];
  const bool fitted = is_fitted(object);
  const glm::dvec3 origin = fitted ? object.appearance.origin : glm::dvec3(0.0);
  Json json{{"id", text_of(object.id)}, {"name", object.name}};
  if (!object.network.owner.empty()) json["owner"] = object.network.owner;
  if (object.name.empty()) json.erase("name");
  json["body"] = body.name;
  if (const std::optional<Motion> motion = world.ephemeris().try_convert(object.motion, object.frame, frame)) {
    const Place place = body.place(motion->position + motion->rotation * origin);
    const glm::dmat3 axes = body.ground.shape().body_from_local(place.where);
    if (body.ground.shape().contains(body.ground.shape().locate(place.position).site)) {
      const double steps = body.ground.shape().flat() ? 1e4 : 1e9;
      json["at"] = {rounded(place.where.lat, steps), rounded(place.where.lon, steps),
                    rounded(body.altitude(place.position), 1e4)};
    } else {
      json["position"] = list_of(place.position - Position{});
    }
    const Attitude attitude = attitude_of(glm::transpose(axes) * glm::mat3_cast(motion->rotation));
    json.update({{"heading", std::fmod(rounded(attitude.heading, 1e6), 360.0)},
                 {"pitch", rounded(attitude.pitch, 1e6)},
                 {"roll", rounded(attitude.roll, 1e6)}});
    if (object.mobility != Mobility::fixed)
      json.update({{"velocity", list_of(motion->velocity * axes)},
                   {"angular_velocity", list_of(motion->spin * axes / radians_per_degree)}});
  }
  if (const Object* const parent = world.objects.find(object.parent.id)) {
    erase(json, {"body", "at", "velocity", "angular_velocity"});
    const Attitude attitude = attitude_of(glm::mat3_cast(object.parent.rotation));
    json.update(
        {{"parent", text_of(parent->id)},
         {"position", list_of(object.parent.position + object.parent.rotation * origin - parent->appearance.origin)},
         {"heading", std::fmod(rounded(attitude.heading, 1e6), 360.0)},
         {"pitch", rounded(attitude.pitch, 1e6)},
         {"roll", rounded(attitude.roll, 1e6)}});
  }
  if (!fitted) add_shape_keys(object.shape, json);
  add_physics_keys(object, origin, json);
  json["motion"] = mobility_names.at(static_cast<int>(object.mobility));
  if (object.has_mass()) json["mass"] = object.mass;
  json["friction"] = object.material.friction;
  json["restitution"] = object.material.restitution;
  json["rolling_resistance"] = object.material.rolling_resistance;
  if (object.mobility == Mobility::walker) {
    json["max_slope"] = object.walker_settings.max_slope;
    json["step_height"] = object.walker_settings.step_height;
    json["acceleration"] = object.walker_settings.acceleration;
  }
  if (object.appearance.model)
    json.update({{"model", assets.hash_of(object.appearance)}, {"scale", object.appearance.scale}});
  if (object.appearance.color) json["color"] = color_text(*object.appearance.color);
  if (object.tag != 0) json["tag"] = object.tag;
  if (protocol::valid_text(object.data) != object.data) {
    json["data_hex"] =
        fmt::format("{:02x}", fmt::join(std::vector<unsigned char>(object.data.begin(), object.data.end()), ""));
  } else if (!object.data.empty()) {
    json["data"] = object.data;
  }
  return json;
}

Object patched(const Object& object, Json patch, const World& world, AssetStore& assets) {
  if (object.parent.id && (patch.contains("parent") ? patch["parent"].is_null() : has_any(patch, {"at", "orbit"}))) {
    // The object leaves its parent, so its place must first be given on its body.
    Object detached = object;
    detached.parent = {};
    patch.erase("parent");
    return patched(detached, std::move(patch), world, assets);
  }
  // The patch is merged into the object's JSON, less the keys that the patch makes invalid, and the result is read as a
  // new object. Whatever JSON cannot hold exactly is then copied from the original.
  Json json = json_of(object, world, assets);
  erase(json, {"name", "data", "data_hex", "tag"});
  const auto changes = [&](const char* key) {
    return patch.contains(key) && (!json.contains(key) || patch[key] != json[key]);
  };
  if (has_any(patch, {"at", "position"})) erase(json, {"at", "position", "parent"});
  if (!patch.contains("at") && object.parent.id && world.objects.find(object.parent.id) != nullptr)
    json["parent"] = text_of(object.parent.id);
  if (changes("parent") && !patch["parent"].is_null()) erase(json, {"body", "at", "velocity", "angular_velocity"});
  if (patch.contains("orbit")) erase(json, {"at", "position", "velocity", "parent"});
  if (patch.contains("above") && !patch.contains("at")) throw Error("'above' goes with 'at': give both");
  if (changes("shape")) erase(json, {"radius", "size", "height", "points", "triangles", "part"});
  if (changes("model")) json.erase("scale");
  if (changes("mass") && !patch.contains("motion") && object.mobility <= Mobility::dynamic)
    erase(json, {"motion", "velocity", "angular_velocity"});
  if (changes("motion"))
    erase(json, {"mass", "velocity", "angular_velocity", "max_slope", "step_height", "acceleration", "jetpack"});
  const bool same_model = !changes("model") && !changes("scale");
  json.update(patch);
  Object next = object_from(json, world, assets);
  next.id = object.id;
  next.network = object.network;
  if (!patch.contains("tag")) next.tag = object.tag;
  next.thrust = object.thrust;
  next.joints = object.joints;
  if (!has_any(patch, {"wheel", "wing", "engine", "torque"}) && same_model) next.vehicle = object.vehicle;
  // A model's box in a saved world stays a box, although a new fixed model would be a mesh.
  if (is_fitted(object) && is_fitted(next) && !has_any(patch, {"shape", "mass", "motion", "trigger"}))
    next.shape.form = object.shape.form;
  if (!patch.contains("name")) next.name = object.name;
  if (!has_any(patch, {"data", "data_hex"})) next.data = object.data;
  if (!patch.contains("secret")) next.secret = object.secret;
  if (!patch.contains("color")) next.appearance.color = object.appearance.color;
  if (!patch.contains("velocity")) next.control = object.control;
  if (same_model && !is_fitted(object) && !is_fitted(next)) next.appearance.origin = object.appearance.origin;
  // A pose that the patch does not touch keeps its exact value.
  if (!has_any(patch, {"at", "position", "body", "heading", "pitch", "roll", "velocity", "angular_velocity", "parent",
                       "orbit"}) &&
      next.appearance.origin == object.appearance.origin) {
    next.frame = object.frame;
    next.parent = object.parent;
    next.motion =
        next.mobility == Mobility::fixed ? Motion{object.motion.position, object.motion.rotation} : object.motion;
  }
  return next;
}

}  // namespace stillpoint::engine::server
