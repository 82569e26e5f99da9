#include "formats/exports/worker_pool.h"

#include <algorithm>
#include <vector>

namespace stillpoint::engine::tiles {

void WorkerPool::map_in_order(std::size_t first, std::size_t end,
                              const std::function<std::string(std::size_t, int)>& make,
                              const std::function<void(std::size_t, const std::string&)>& take) const {
  advance(first);
  std::vector<std::string> results;
  for (; first < end; first += results.size()) {
    results.resize(std::min<std::size_t>(32 * pool.threads(), end - first));
    pool.for_each(static_cast<int>(results.size()), [&](int k, int thread) { results[k] = make(first + k, thread); });
    for (std::size_t k = 0; take && k < results.size(); ++k) take(first + k, results[k]);
    advance(results.size());
  }
}

}  // namespace stillpoint::engine::tiles
