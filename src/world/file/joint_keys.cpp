#include "world/file/field_keys.h"

namespace stillpoint::engine::world_file {

void read_joint(const Value& value, World& world, const FindObject& find_object) {
  const Table table = record_table<stillpoint::Joint>(value, {"objects", "name"});
  auto settings = read_record<stillpoint::Joint>(table);
  if (const auto name = table.find("name")) settings.name = name->text();
  if (settings.kind != JointKind::spring) {
    if (const auto anchor = table.find("second_anchor"))
      anchor->fail("'second_anchor' is for a spring: remove it, or change the kind");
  }
  if (!table.find("motor_force") && (table.find("motor_speed") || table.find("motor_target")))
    value.fail("the joint's motor has no strength: add 'motor_force'");
  constexpr std::string_view example = R"(["post", "arm"])";
  const std::vector<Value> names = table.require("objects", example).list(2, 2, example);
  const Object& first = find_object(names[0]);
  Object& second = world.objects.at(find_object(names[1]).id);
  // In a world file, an object's axes start at its model's origin.
  settings.anchor = vec3_of(vector_of(settings.anchor) + first.appearance.origin);
  settings.second_anchor = vec3_of(vector_of(settings.second_anchor) + second.appearance.origin);
  value.with_location([&] {
    Joint joint = make_joint(world.ephemeris(), settings, first, second);
    joint.number = second.joints.size() + 1;
    second.joints.push_back(std::move(joint));
  });
}

}  // namespace stillpoint::engine::world_file
