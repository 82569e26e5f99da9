#include "ground/query/workspace.h"

#include <thread>

namespace stillpoint::engine::terrain {

WorkspacePool::~WorkspacePool() {
  for (Slot& slot : slots_) delete slot.spare.load();
}

WorkspacePool::Slot& WorkspacePool::slot(std::size_t step) {
  thread_local const std::size_t own = std::hash<std::thread::id>()(std::this_thread::get_id());
  return slots_[(own + step) % slots_.size()];
}

std::unique_ptr<Workspace> WorkspacePool::take() {
  for (std::size_t step = 0; step < slots_.size(); ++step) {
    std::atomic<Workspace*>& spare = slot(step).spare;
    if (spare.load(std::memory_order_relaxed) == nullptr) continue;
    if (Workspace* const taken = spare.exchange(nullptr)) return std::unique_ptr<Workspace>(taken);
  }
  return std::make_unique<Workspace>();
}

void WorkspacePool::give_back(std::unique_ptr<Workspace> workspace) {
  for (std::size_t step = 0; workspace && step < slots_.size(); ++step) {
    workspace.reset(slot(step).spare.exchange(workspace.release()));
  }
}

}  // namespace stillpoint::engine::terrain
