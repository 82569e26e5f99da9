#pragma once

#include "viewer/work_store.h"

namespace stillpoint::engine::viewer {

/// Returns a store that keeps the work on a world file or a preset in the saved world at `path`, which need not exist.
std::unique_ptr<WorkStore> saved_work(std::filesystem::path path, std::string world_name);

}  // namespace stillpoint::engine::viewer
