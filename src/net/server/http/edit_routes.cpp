#include "net/server/http/json_actions.h"
#include "net/server/http/routes.h"

namespace stillpoint::engine::server {
namespace {

/// A page ends early once its pads and roads have this many points, or once this many edits have been looked at.
constexpr std::size_t max_page_points = 100000;
constexpr std::size_t max_examined_edits = 50000;

void list_edits(const Call& call) {
  const World& world = call.authority.world;
  const Query query(call.request.target, {"limit", "after", "kind"});
  const std::optional<std::uint64_t> after = parse_integer<std::uint64_t>(query.text("after").value_or("0"));
  if (!after) throw Error("'after' must be the last page's 'next'");
  const std::size_t limit = query.limit();
  const std::optional<std::string> kind = query.text("kind");
  if (kind && std::ranges::find(edit_kind_names, *kind) == edit_kind_names.end())
    throw_error("'kind' must be one of {}", fmt::join(edit_kind_names, ", "));
  Json edits = Json::array();
  Json next;
  const auto list = [&](auto entry, auto end, const auto& number_of) {
    std::size_t points = 0;
    for (std::size_t examined = 1; entry != end; ++examined) {
      const std::uint64_t number = number_of(*entry++);
      const World::BodyEdit& edit = world.edits.at(number);
      if (!kind || edit_kind_names.at(static_cast<int>(edit.edit->kind)) == *kind) {
        edits.push_back(json_of(edit, world));
        points += edit.edit->nodes.size();
      }
      if (entry == end || (edits.size() < limit && points < max_page_points && examined < max_examined_edits)) continue;
      next = std::to_string(number);
      return;
    }
  };
  if (call.account.admin) {
    list(world.edits.upper_bound(std::max(*after, world.fixed_edits)), world.edits.end(),
         [](const auto& entry) { return entry.first; });
  } else {
    const std::set<std::uint64_t> visible = call.visibility().edits();
    list(visible.upper_bound(*after), visible.end(), std::identity());
  }
  call.reply_json({{"edits", edits}, {"next", next}});
}

void add_edit(const Call& call) {
  NewEdit edit = edit_from(parse_json(call.request.body), call.authority.world);
  const auto materials = call.authority.world.bodies[edit.body].ground.definition().materials;
  call.submit({{std::move(edit)}}, false, [materials](const Outcome& outcome) {
    const Stroke& stroke = outcome.effects.at(0).stroke;
    return created("/api/v1/edits/", std::to_string(stroke.edit), volumes_json(stroke, *materials));
  });
}

void undo_edit(const Call& call) { call.submit({undo_action(call.rest)}, false, no_content); }

}  // namespace

std::vector<Route> edit_routes() {
  return {{"GET", "/api/v1/edits", list_edits},
          {"POST", "/api/v1/edits", add_edit},
          {"DELETE", "/api/v1/edits/", undo_edit}};
}

}  // namespace stillpoint::engine::server
