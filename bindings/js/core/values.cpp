#include "values.h"

namespace stillpoint::js {

val current_error() {
  const auto error = [](const char* name, const char* message) {
    val made = val::global("Error").new_(std::string(message));
    made.set("name", name);
    return made;
  };
  try {
    throw;
  } catch (const NotFound& failure) {
    return error("NotFoundError", failure.what());
  } catch (const Error& failure) {
    return error("StillpointError", failure.what());
  } catch (const std::bad_alloc&) {
    return error("Error",
                 "Stillpoint is out of memory: free the grounds and views that are not in use, or ask for less");
  } catch (const std::exception& failure) {
    return error("Error", failure.what());
  }
}

val object(std::initializer_list<Property> properties) {
  val result = val::object();
  for (const Property& property : properties) result.set(property.name, property.value);
  return result;
}

Vec3 vec3_of(const val& array) { return {array[0].as<double>(), array[1].as<double>(), array[2].as<double>()}; }

Quat quat_of(const val& array) {
  const Vec3 axis = vec3_of(array);
  return {axis.x, axis.y, axis.z, array[3].as<double>()};
}

Camera camera_of(const val& camera) {
  return {position_of(camera["position"]), quat_of(camera["rotation"]), number(camera, "fov"),
          whole(camera, "width"),          whole(camera, "height"),     quat_of(camera["scene"])};
}

val to_js(const CollisionMesh& mesh) {
  return object({{"origin", to_js(mesh.origin)},
                 {"rotation", to_js(mesh.rotation)},
                 {"columns", mesh.columns},
                 {"rows", mesh.rows},
                 {"vertices", typed_array<float>(mesh.vertices)},
                 {"indices", typed_array<std::uint32_t>(mesh.indices)},
                 {"error", mesh.error}});
}

}  // namespace stillpoint::js
