// Fuzzes the loading of saved worlds. An input is the rows of one: for each, a byte for its table, its key, and its
// value, with `separator` after the last two. An error must name the file, and a world that is loaded must work.

#include "harness.h"
#include "net/storage/saved_world.h"
#include "objects_text.h"
#include "use_world.h"

namespace stillpoint::engine::fuzz {
namespace {

constexpr std::string_view separator = "\xfe\xfd";
const store::WorldOrigin origin{"fuzz", "fuzz.toml", Harness::text};

store::Rows rows_in(std::string_view input) {
  const auto take = [&] {
    const std::string first(input.substr(0, input.find(separator)));
    input.remove_prefix(std::min(first.size() + separator.size(), input.size()));
    return first;
  };
  store::Rows rows;
  while (!input.empty()) {
    const std::string key = take();
    if (key.empty()) continue;
    const auto table = static_cast<store::Table>(static_cast<unsigned char>(key[0]) % store::table_names.size());
    if (table != store::Table::tokens) rows[{table, key.substr(1)}] = take();
  }
  return rows;
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> inputs;
  for (const char* objects : objects_texts) {
    World world = Harness::read(objects);
    const std::vector<Body> file_bodies = world.bodies;
    world.edit(0, Flatten{{{{10.0, 20.0}, 5.0}, {{10.1, 20.0}}}, {4.0, 2.0, SurfaceType::sand}});
    world.edit(0, Brush{{10.0, 20.0}, {.radius = 2.0, .surface = SurfaceType::soil}, -0.5, 0.5});
    world.edit(0, Clearing{{10.0, 20.0}, {.radius = 9.0}});
    std::string& input = inputs.emplace_back();
    for (const auto& [key, value] : store::saved_rows(world, origin, file_bodies, nullptr)) {
      if (key.second == store::world_text_fact) continue;
      input += static_cast<char>(key.first) + key.second;
      input.append(separator).append(value.value_or("")).append(separator);
    }
  }
  return inputs;
}

}  // namespace stillpoint::engine::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stillpoint::engine;
  static const fuzz::Scratch scratch;
  store::Rows rows = fuzz::rows_in(fuzz::text_in(data, size));
  rows.try_emplace({store::Table::facts, "ground_hash"}, "");
  store::write_saved_world(scratch.path / "fuzz.db", std::move(rows));
  World world = fuzz::Harness::read();
  try {
    store::SavedWorld(scratch.path / "fuzz.db").restore(world, fuzz::origin, true);
  } catch (const stillpoint::Error& error) {
    fuzz::refuse(error, "fuzz.db");
    return 0;
  }
  fuzz::use_world(world);
  return 0;
}
