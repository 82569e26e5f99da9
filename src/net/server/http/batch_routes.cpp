#include "net/server/http/json_actions.h"
#include "net/server/http/routes.h"

namespace stillpoint::engine::server {
namespace {

Action batch_action(const Call& call, Json change) {
  const auto is = [&](const char* key, Json::value_t type, std::size_t size = 1) {
    return change.is_object() && change.size() == size && change.contains(key) && change[key].type() == type;
  };
  using Type = Json::value_t;
  if (is("add", Type::object)) return add_action(call, std::move(change["add"]));
  if (is("change", Type::string, 2) && is("to", Type::object, 2))
    return change_action(change["change"].get<std::string>(), change["to"]);
  if (is("remove", Type::string)) return remove_action(change["remove"].get<std::string>());
  if (is("edit", Type::object)) return {edit_from(std::move(change["edit"]), call.authority.world)};
  if (is("undo", Type::string)) return undo_action(change["undo"].get<std::string>());
  throw Error(
      R"(a change is {"add": OBJECT}, {"change": "ID", "to": PATCH}, {"remove": "ID"}, {"edit": EDIT} or {"undo": "ID"})");
}

void post_batch(const Call& call) {
  Json body = parse_json(call.request.body, true);
  if (body.size() != 1 || !body["changes"].is_array()) throw Error(R"(the body must be {"changes": [...]})");
  const double deadline = call.account.admin ? HUGE_VAL : thread_seconds() + max_batch_seconds;
  std::vector<Action> actions;
  for (Json& change : body["changes"]) {
    try {
      check_batch_time(deadline);
      actions.push_back(batch_action(call, std::move(change)));
    } catch (const Error& error) {
      throw HttpError(status_of(error), fmt::format("change {}: {}", actions.size() + 1, error.what()));
    }
  }
  const auto materials = call.authority.world.bodies.front().ground.definition().materials;
  call.submit(std::move(actions), true, [materials](const Outcome& outcome) {
    Json results = Json::array();
    for (const Effect& effect : outcome.effects) {
      results.push_back({{"id", effect.object ? text_of(effect.object) : std::to_string(effect.stroke.edit)}});
      results.back().update(volumes_json(effect.stroke, *materials));
    }
    return json_response(200, {{"results", results}});
  });
}

}  // namespace

std::vector<Route> batch_routes() { return {{"POST", "/api/v1/batch", post_batch}}; }

}  // namespace stillpoint::engine::server
