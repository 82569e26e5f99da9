// `World::save` and `World::load`, for a build without the networking modules, whose messages a saved world holds.

#include "api/world/state.h"
#include "stillpoint/error.h"

namespace stillpoint {
namespace {

constexpr const char* no_saves = "this build has no saved worlds: build with -DSTILLPOINT_NET=ON, or use a checkpoint";

}  // namespace

void World::save(const std::string& /*path*/) const { throw Error(no_saves); }

World World::load(const std::string& /*saved*/, const std::string& /*file_or_preset*/,
                  const WorldOptions& /*options*/) {
  throw Error(no_saves);
}

std::vector<LoadedRow> list_rows(const engine::store::LoadedRows* /*loaded*/) { return {}; }

std::shared_ptr<const engine::store::LoadedRows> adopt_rows(const std::vector<LoadedRow>& /*rows*/,
                                                            engine::World& /*world*/) {
  return nullptr;
}

}  // namespace stillpoint
