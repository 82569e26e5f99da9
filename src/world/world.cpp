#include "world/world.h"

#include <fmt/core.h>

#include "noise/random.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

template <class Named>
std::size_t find_named(const std::vector<Named>& things, std::string_view name, std::string_view what) {
  constexpr std::size_t most_listed = 20;
  std::string known;
  for (std::size_t index = 0; index < things.size(); ++index) {
    if (things[index].name == name) return index;
    if (index < most_listed) known += (index == 0 ? "choose from " : ", ") + things[index].name;
  }
  throw NotFound(
      fmt::format("the world has no {} '{}': {}", what, name, things.empty() ? "add one to its file" : known));
}

}  // namespace

std::uint64_t World::flatten(std::size_t body, Flatten flatten) {
  Ground& ground = bodies[body].ground;
  flatten.grading.sequence = last_edit + 1;
  const std::shared_ptr<const Edit> edit = ground.accept(std::move(flatten));
  ground = ground.with(edit);
  edits.emplace(++last_edit, BodyEdit{body, edit});
  return last_edit;
}

std::size_t World::undo(std::uint64_t edit) {
  const auto found = edits.find(edit);
  if (found == edits.end())
    throw NotFound(fmt::format("there is no edit {}: it was undone, or is of another world", edit));
  Ground& ground = bodies[found->second.body].ground;
  ground = ground.without(found->second.edit);
  return edits.extract(found).mapped().body;
}

std::size_t World::find_body(std::string_view name) const { return find_named(bodies, name, "body"); }

const Viewpoint& World::find_viewpoint(std::string_view name) const {
  return viewpoints[find_named(viewpoints, name, "viewpoint")];
}

std::uint64_t World::ground_hash() const {
  Digest digest;
  digest.add_bits(format);
  for (const Body& body : bodies) digest.add_bits(body.ground.hash());
  return digest.value();
}

}  // namespace stillpoint::engine
