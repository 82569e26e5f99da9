#include "world/file/rule_keys.h"

#include <array>

#include "world/scene/object.h"

namespace stillpoint::engine::world_file {
namespace {

constexpr std::size_t max_teams = 100000;

struct CountKey {
  std::string_view name;
  std::size_t Rules::* field;
  std::int64_t most = 1'000'000'000;
};
constexpr std::array<CountKey, 10> count_keys{{{"max_objects", &Rules::max_objects},
                                               {"max_movable", &Rules::max_movable},
                                               {"max_edits", &Rules::max_edits},
                                               {"max_strokes", &Rules::max_strokes},
                                               {"max_shape_points", &Rules::max_shape_points},
                                               {"max_data", &Rules::max_data, Object::max_data},
                                               {"max_road_points", &Rules::max_road_points},
                                               {"max_model_bytes", &Rules::max_model_bytes, 1'000'000'000'000},
                                               {"max_batch", &Rules::max_batch, 5000},
                                               {"max_names", &Rules::max_names}}};

constexpr std::array<std::pair<std::string_view, double Rules::*>, 9> amount_keys{
    {{"reach", &Rules::reach},
     {"max_object_radius", &Rules::max_object_radius},
     {"max_object_speed", &Rules::max_object_speed},
     {"max_light_range", &Rules::max_light_range},
     {"max_edit_radius", &Rules::max_edit_radius},
     {"max_stroke_radius", &Rules::max_stroke_radius},
     {"max_edit_depth", &Rules::max_edit_depth},
     {"max_road_length", &Rules::max_road_length},
     {"max_change_rate", &Rules::max_change_rate}}};

void read_teams(const Table& table, Rules& rules) {
  for (const Value& value : table.tables("team", max_teams)) {
    const Table team(value, {"name", "members"});
    const Value name = team.require("name", "\"red\"");
    if (name.text().size() > 64) name.fail("a team's name has 1 to 64 bytes");
    for (const Value& member : team.require("members", R"(["ada", "bob"])").list(0, max_teams, R"(["ada", "bob"])")) {
      if (member.text().find(',') != std::string::npos) member.fail("put each name in quotes of its own");
      const auto [entry, is_new] = rules.teams.emplace(member.text(), name.text());
      if (!is_new) member.fail("'{}' is in the team '{}' already: list it once", entry->first, entry->second);
    }
  }
}

}  // namespace

Rules read_rules(const Table& file) {
  Rules rules;
  const std::optional<Value> value = file.find("server");
  if (!value) return rules;
  std::vector<std::string_view> known{"speed_limit", "jump_speed", "jetpack", "flying", "no_clip",
                                      "free_travel", "sight",      "tags",    "team"};
  for (const CountKey& key : count_keys) known.push_back(key.name);
  for (const auto& [name, field] : amount_keys) known.push_back(name);
  const Table table(*value, known);

  Abilities& abilities = rules.abilities;
  if (const auto limit = table.find("speed_limit")) abilities.speed_limit = limit->number({0.1, Object::max_speed});
  table.read("jump_speed", abilities.jump_speed, {0.0, 1e4});
  table.read("jetpack", abilities.jetpack, {0.0, 1e4});
  table.read("flying", abilities.flying);
  table.read("no_clip", abilities.no_clip);
  rules.free_travel = !abilities.speed_limit;
  table.read("free_travel", rules.free_travel);
  table.read("sight", rules.sight, {10.0, 1e5});
  table.read("tags", rules.tags);
  for (const auto& [name, field, most] : count_keys) {
    if (const auto limit = table.find(name)) rules.*field = limit->integer(0, most);
  }
  for (const auto& [name, field] : amount_keys) table.read(name, rules.*field, {0.0, 1e15});
  read_teams(table, rules);
  return rules;
}

}  // namespace stillpoint::engine::world_file
