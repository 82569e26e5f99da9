#include "base/errors.h"
#include "net/server/commands/json_entries.h"
#include "net/server/http/query.h"
#include "world/file/entries.h"
#include "world/file/keys.h"

namespace stillpoint::engine::server {

NewEdit edit_from(Json json, const World& world) {
  const Json name = json["body"];
  const std::size_t body = name.is_null() ? 0 : world_file::read_body_name({*tree_of(name), "body"}, world.bodies);
  // An id has too many digits for a JSON number, and a world file has no use for one.
  const Json instance = json.value("kind", Json()) == "clearing" ? json.value("instance", Json()) : Json();
  if (!instance.is_null()) json.emplace("radius", 1);
  erase(json, {"id", "owner", "body"});
  if (!instance.is_null()) json.erase("instance");
  EditRequest request = world_file::read_edit({*tree_of(json), "the edit"}, world.bodies[body].ground.definition());
  if (instance.is_null()) return {body, std::move(request)};
  const std::optional<std::uint64_t> id =
      parse_integer<std::uint64_t>(instance.is_string() ? instance.get<std::string>() : "");
  if (!id || *id == 0) throw Error("'instance' is the id of a rock or a plant: give its decimal digits in quotes");
  std::get<Clearing>(request).instance = *id;
  return {body, std::move(request)};
}

Json json_of(const World::BodyEdit& edit, const World& world) {
  const Body& body = world.bodies[edit.body];
  const Grading& grading = edit.edit->grading;
  Json json{{"id", std::to_string(grading.sequence)},
            {"kind", edit_kind_names.at(static_cast<int>(edit.edit->kind))},
            {"body", body.name}};
  if (!edit.owner.empty()) json["owner"] = edit.owner;
  Json path = Json::array();
  const double steps = body.ground.shape().flat() ? 1e4 : 1e9;
  for (const Edit::Node& node : edit.edit->nodes) {
    const Coordinates where = body.place(node.center).where;
    path.push_back({rounded(where.lat, steps), rounded(where.lon, steps), node.height});
  }
  if (edit.edit->kind != EditKind::flatten) {
    json.update({{"at", {path[0][0], path[0][1]}}, {"radius", grading.radius}});
    if (edit.edit->amount != 0.0) json["amount"] = edit.edit->amount;
    if (edit.edit->smooth != 0.0) json["smooth"] = edit.edit->smooth;
  } else if (path.size() == 1) {
    json.update({{"at", {path[0][0], path[0][1]}}, {"height", path[0][2]}, {"radius", grading.radius}});
  } else {
    json.update({{"path", path}, {"width", 2.0 * grading.radius}});
  }
  if (edit.edit->kind == EditKind::flatten) json["falloff"] = grading.falloff;
  if (grading.surface)
    json["surface"] = body.ground.definition().materials->at(static_cast<int>(*grading.surface)).name;
  if (grading.color) json["color"] = color_text(*grading.color);
  return json;
}

}  // namespace stillpoint::engine::server
