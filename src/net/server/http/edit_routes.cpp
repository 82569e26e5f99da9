#include "net/server/http/routes.h"

namespace stillpoint::engine::server {
namespace {

/// A page ends early once its pads and roads have this many points.
constexpr std::size_t max_page_points = 100000;

void list_edits(const Call& call) {
  const World& world = call.authority.world;
  const Query query(call.request.target, {"limit", "after"});
  const std::optional<std::uint64_t> after = parse_integer<std::uint64_t>(query.text("after").value_or("0"));
  if (!after) throw Error("'after' must be the last page's 'next'");
  const std::size_t limit = query.limit();
  std::vector<std::uint64_t> numbers;
  if (call.account.admin) {
    for (auto next = world.edits.upper_bound(std::max(*after, world.fixed_edits));
         next != world.edits.end() && numbers.size() <= limit; ++next)
      numbers.push_back(next->first);
  } else {
    const std::set<std::uint64_t> visible = call.visibility().edits();
    numbers.assign(visible.upper_bound(*after), visible.end());
  }
  Json edits = Json::array();
  for (std::size_t points = 0; edits.size() < std::min(limit, numbers.size()) && points < max_page_points;) {
    const World::BodyEdit& edit = world.edits.at(numbers[edits.size()]);
    edits.push_back(json_of(edit, world));
    points += edit.edit->nodes.size();
  }
  call.reply_json({{"edits", edits}, {"next", edits.size() < numbers.size() ? edits.back()["id"] : Json()}});
}

void add_edit(const Call& call) {
  NewEdit edit = edit_from(parse_json(call.request.body), call.authority.world);
  const auto materials = call.authority.world.bodies[edit.body].ground.definition().materials;
  call.authority.submit({call.account, std::move(edit)}, call.reply_when_durable([materials](const Outcome& outcome) {
    Json more = Json::object();
    for (const auto& [key, volumes] : {std::pair("removed", &outcome.moved.removed), {"added", &outcome.moved.added}}) {
      if (!volumes->empty()) more[key] = Json::object();
      for (std::size_t type = 0; type < std::min(volumes->size(), materials->size()); ++type) {
        if ((*volumes)[type] > 0.0) more[key][(*materials)[type].name] = (*volumes)[type];
      }
    }
    return created("/api/v1/edits/", std::to_string(outcome.edit), more);
  }));
}

void undo_edit(const Call& call) {
  const std::optional<std::uint64_t> edit = parse_integer<std::uint64_t>(call.rest);
  if (!edit) throw NotFound("there is no such edit: an id is a number");
  wire::Request request;
  request.set_undo(*edit);
  call.authority.submit({call.account, request}, call.reply_when_durable(no_content));
}

}  // namespace

std::vector<Route> edit_routes() {
  return {{"GET", "/api/v1/edits", list_edits},
          {"POST", "/api/v1/edits", add_edit},
          {"DELETE", "/api/v1/edits/", undo_edit}};
}

}  // namespace stillpoint::engine::server
