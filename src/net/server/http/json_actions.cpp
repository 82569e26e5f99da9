#include "net/server/http/json_actions.h"

namespace stillpoint::engine::server {

Action add_action(const Call& call, Json object) {
  if (!object.contains("parent") || !object["parent"].is_string())
    return {object_from(std::move(object), call.authority.world, call.authority.assets)};
  // Only the server that has the parent can place the object on it.
  wire::Request request;
  request.mutable_add()->mutable_assembly()->set_parent(
      text_of(protocol::decode_id(object["parent"].get<std::string>())));
  return {request, json_text(object)};
}

Action change_action(std::string_view id, const Json& patch) {
  wire::Request request;
  request.mutable_change()->set_id(text_of(protocol::decode_id(id)));
  return {request, json_text(patch)};
}

Action remove_action(std::string_view id) {
  wire::Request request;
  request.set_remove(text_of(protocol::decode_id(id)));
  return {request};
}

Action undo_action(std::string_view id) {
  const std::optional<std::uint64_t> edit = parse_integer<std::uint64_t>(id);
  if (!edit) throw NotFound("there is no such edit: an id is a number");
  wire::Request request;
  request.set_undo(*edit);
  return {request};
}

Json volumes_json(const Stroke& stroke, const Materials& materials) {
  Json json = Json::object();
  for (const auto& [key, volumes] : {std::pair("removed", &stroke.removed), {"added", &stroke.added}}) {
    if (!volumes->empty()) json[key] = Json::object();
    for (std::size_t type = 0; type < std::min(volumes->size(), materials.size()); ++type) {
      if ((*volumes)[type] > 0.0) json[key][materials[type].name] = (*volumes)[type];
    }
  }
  return json;
}

}  // namespace stillpoint::engine::server
