#include "world/file/entries.h"

#include <fmt/format.h>

namespace stillpoint::engine {
namespace {

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    const auto code = static_cast<unsigned char>(letter);
    result += code < 0x20 || code == 0x7F ? fmt::format("\\u{:04x}", code) : std::string(1, letter);
  }
  return result + '"';
}

/// Rounds a number so that it prints briefly, by default to a millimeter. Adding zero removes the sign of a zero.
double rounded(double value, double step = 1e-3) { return std::round(value / step) / std::round(1.0 / step) + 0.0; }

std::string coordinates_text(const Coordinates& where) {
  return fmt::format("{}, {}", rounded(where.lat, 1e-8), rounded(where.lon, 1e-8));
}

std::string place_keys(const World& world, std::size_t index, const Place& place, const Attitude& attitude) {
  const Body& body = world.bodies[index];
  const Shape& shape = body.ground.shape();
  std::string keys = world.bodies.size() > 1 ? fmt::format("body = {}\n", in_quotes(body.name)) : "";
  if (shape.contains(shape.locate(place.position).site)) {
    keys += fmt::format("at = [{}, {}]\n", coordinates_text(place.where), rounded(body.altitude(place.position)));
  } else {
    const glm::dvec3 point = place.position - Position{};
    keys += fmt::format("position = [{}, {}, {}]\n", rounded(point.x), rounded(point.y), rounded(point.z));
  }
  for (const auto& [key, angle] :
       {std::pair("heading", attitude.heading), {"pitch", attitude.pitch}, {"roll", attitude.roll}}) {
    if (rounded(angle) != 0.0) keys += fmt::format("{} = {}\n", key, rounded(angle));
  }
  return keys;
}

}  // namespace

std::string color_text(const glm::vec3& color) {
  const glm::ivec3 bytes(color * 255.0F + 0.5F);
  return fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
}

std::string viewpoint_entry(const World& world, const Viewpoint& viewpoint) {
  std::string text = fmt::format("\n[[viewpoint]]\nname = {}\n{}", in_quotes(viewpoint.name),
                                 place_keys(world, viewpoint.body, viewpoint.place, viewpoint.attitude));
  if (viewpoint.fov != Viewpoint().fov) text += fmt::format("fov = {}\n", rounded(viewpoint.fov));
  if (const auto& sun = viewpoint.sun)
    text += fmt::format("sun = [{}, {}]\n", rounded(sun->azimuth), rounded(sun->elevation));
  if (const auto& time = viewpoint.time) text += fmt::format("time = {}\n", rounded(seconds_of(*time)));
  return text;
}

std::string object_entry(const World& world, const Object& object) {
  const Body& body = world.bodies[object.frame.body];
  const Place place = body.place(object.motion.position + object.motion.rotation * object.appearance.origin);
  const glm::dmat3 local =
      glm::transpose(body.ground.shape().body_from_local(place.where)) * glm::mat3_cast(object.motion.rotation);
  std::string text = fmt::format("\n[[object]]\nname = {}\n{}", in_quotes(object.name),
                                 place_keys(world, object.frame.body, place, attitude_of(local)));
  if (object.appearance.model) {
    text += fmt::format("model = {}\nscale = {}\n", in_quotes(object.appearance.path),
                        rounded(object.appearance.scale, 1e-6));
  } else if (object.shape.form == Form::box) {
    text += fmt::format("size = [{}, {}, {}]\n", rounded(object.shape.size.x), rounded(object.shape.size.y),
                        rounded(object.shape.size.z));
  } else {
    text += fmt::format("radius = {}\n", rounded(object.shape.radius));
  }
  if (object.appearance.color) text += fmt::format("color = \"{}\"\n", color_text(*object.appearance.color));
  if (object.mass > 0.0) text += fmt::format("mass = {}\n", rounded(object.mass, 1e-6));
  return text;
}

std::string pad_entry(const Edit& edit, const Coordinates& where) {
  return fmt::format("\n[[body.layer]]\nkind = \"flatten\"\nat = [{}]\nradius = {}\nfalloff = {}\nheight = {}\n",
                     coordinates_text(where), rounded(edit.grading.radius), rounded(edit.grading.falloff),
                     rounded(edit.nodes.front().height));
}

}  // namespace stillpoint::engine
