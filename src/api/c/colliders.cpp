// The C API's collider pagers.

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

struct stillpoint_collider_pager {  // NOLINT(readability-identifier-naming)
  ColliderPager pager;
  ColliderChanges changes{};  ///< Those of the most recent update, which the caller's pointers refer to.
};

template <>
stillpoint_collider_options stillpoint::c::defaults() {
  return {.spacing = ColliderOptions().spacing, .min_scatter_size = ColliderOptions().min_scatter_size};
}

stillpoint_status stillpoint_collider_options_init(stillpoint_collider_options* options, size_t size) {
  return initialize(options, size);
}

stillpoint_status stillpoint_collider_pager_create(const stillpoint_world* world,
                                                   const stillpoint_collider_options* options,
                                                   stillpoint_collider_pager** pager) {
  return guarded(pager, [&] {
    const stillpoint_collider_options given = read_options(options);
    return new stillpoint_collider_pager{
        ColliderPager(world_of(world), {given.body, given.spacing, given.min_scatter_size})};
  });
}

void stillpoint_collider_pager_destroy(stillpoint_collider_pager* pager) { delete pager; }

stillpoint_status stillpoint_collider_pager_update(stillpoint_collider_pager* pager,
                                                   const stillpoint_collider_range* ranges, size_t count,
                                                   stillpoint_collider_changes* changes) {
  return guarded(changes, [&] {
    std::vector<ColliderRange> converted;
    converted.reserve(count);
    for (const stillpoint_collider_range& range : span_of(ranges, count, "ranges"))
      converted.push_back({from_c(range.position), range.radius});
    stillpoint_collider_pager& handle = *non_null(pager, "pager");
    handle.changes = handle.pager.update(converted);
    return stillpoint_collider_changes{0, ids_of(handle.changes.added), ids_of(handle.changes.dropped)};
  });
}

stillpoint_status stillpoint_collider_mesh(const stillpoint_collider_pager* pager, uint64_t id,
                                           stillpoint_collision_mesh* mesh) {
  return guarded(mesh, [&] { return struct_of_mesh(non_null(pager, "pager")->pager.collider(id).mesh); });
}

stillpoint_status stillpoint_collider_solids(const stillpoint_collider_pager* pager, uint64_t id,
                                             stillpoint_collider_solid* solids, size_t capacity, size_t* count) {
  return guarded(count, [&] {
    return copy_to_c(non_null(pager, "pager")->pager.collider(id).solids, span_of(solids, capacity, "solids"));
  });
}
