#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/options/command.h"
#include "ground/file/ground_file.h"

namespace stillpoint::engine::app {
namespace {

using Json = nlohmann::ordered_json;

std::string hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

Json describe_body(const World& world, std::size_t index) {
  const Body& body = world.bodies[index];
  const GroundDefinition& definition = body.ground.definition();
  const Shape& shape = definition.shape;
  Range sampled = body.ground.sampled_range(definition.layers.empty() ? 1 : shape.flat() ? 400 : 160);
  for (const Site& site : body.ground.data_sites()) sampled.include(body.ground.height(site));
  const Range& bounds = body.ground.height_bounds();
  Json json{{"name", body.name}, {"shape", shape_names.at(static_cast<int>(shape.kind()))}};
  json[shape.flat() ? "size" : "radius"] = shape.radius() * (shape.flat() ? 2 : 1);
  json["seed"] = definition.seed;
  json["sea_level"] = definition.sea_level ? Json(*definition.sea_level) : Json();
  json["gravity"] = body.gravity;
  json["layers"] = definition.layers.size();
  json["height_range"] = {bounds.low, bounds.high};
  json["sampled_height_range"] = {sampled.low, sampled.high};
  json["ground_hash"] = hex(body.ground.hash());
  json["viewpoints"] = Json::array();
  for (const Viewpoint& viewpoint : world.viewpoints) {
    if (viewpoint.body == index) json["viewpoints"].push_back(viewpoint.name);
  }
  return json;
}

/// Prints what `describe_body` returned as text, so that the text and the JSON cannot disagree.
void print_body(const Json& body) {
  const auto range = [&](const char* key) {
    return fmt::format("{:.1f} to {:.1f} m", body[key][0].get<double>(), body[key][1].get<double>());
  };
  const auto line = [](std::string_view label, const std::string& value) {
    std::cout << fmt::format("  {:14}{}\n", label, value);
  };
  const char* const size = body.contains("size") ? "size" : "radius";
  std::cout << "\nbody " << body["name"].get<std::string>() << '\n';
  line("shape", fmt::format("{}, {} {} m", body["shape"].get<std::string>(), size, body[size].get<double>()));
  line("seed", body["seed"].dump());
  line("sea level", body["sea_level"].is_null() ? "none" : fmt::format("{} m", body["sea_level"].get<double>()));
  line("layers", body["layers"].dump());
  line("height range", range("sampled_height_range") + " sampled; never outside " + range("height_range"));
  line("ground hash", body["ground_hash"]);
  std::string viewpoints;
  for (const Json& name : body["viewpoints"]) viewpoints += (viewpoints.empty() ? "" : ", ") + name.get<std::string>();
  line("viewpoints", viewpoints.empty() ? "none" : viewpoints);
}

struct InfoCommand : Command {
  using Command::Command;

  WorldOptions source{*this};
  Flag json{parser, "--json", "Print JSON"};

  void run() const {
    const World world = source.open();
    const std::string_view simd_name = name_of(world.bodies.front().ground.simd());
    Json bodies = Json::array();
    for (std::size_t index = 0; index < world.bodies.size(); ++index) {
      if (!body_name || index == body_index(world)) bodies.push_back(describe_body(world, index));
    }
    if (json) {
      const Json result{
          {"format", world_format}, {"ground_hash", hex(world.ground_hash())}, {"simd", simd_name}, {"bodies", bodies}};
      std::cout << result.dump(2) << '\n';
      return;
    }
    std::cout << fmt::format("format          {}\nground hash     {}\ninstructions    {}\n", world_format,
                             hex(world.ground_hash()), simd_name);
    for (const Json& body : bodies) print_body(body);
  }
};

}  // namespace

void add_info_command(const Parser& program) {
  program.add_command<InfoCommand>("info", "Describe a world", "earthlike --json");
}

}  // namespace stillpoint::engine::app
