#pragma once

#include <map>

#include "ground/drawing/scatter_streamer.h"
#include "ground/models/scatter_models.h"
#include "ground/scatter/scatter.h"

// Merges the batches of a frame's scatter, which are hundreds, into one list for each model and level of detail.
namespace stillpoint::engine {

/// Names one level of one built-in model.
struct ScatterMeshId {
  static constexpr int count = built_in_scatter_kinds * scatter_variants * scatter_levels;

  int number = 0;

  static ScatterMeshId of(const ScatterModelId& model, int level) {
    return {(static_cast<int>(model.kind) * scatter_variants + model.variant) * scatter_levels + level};
  }
  [[nodiscard]] ScatterKind kind() const {
    return static_cast<ScatterKind>(number / scatter_levels / scatter_variants);
  }
  [[nodiscard]] int variant() const { return number / scatter_levels % scatter_variants; }
  [[nodiscard]] int level() const { return number % scatter_levels; }
};

/// The batches that share a mesh, nearest first.
struct ScatterMeshGroup {
  ScatterModelId model;
  int level = 0;
  std::vector<const InstanceBatch*> batches;
  std::size_t most = 0;  ///< `for_each` visits no more instances than this.

  /// Calls `visit(instance)` for each instance that shows, with its offset from the eye and its final scale.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const InstanceBatch* batch : batches) {
      for (Instance instance : std::span(*batch->instances).first(batch->count)) {
        const float shown = batch->visible_scale(instance);
        if (shown == 0.0F) continue;
        instance.offset += batch->anchor;
        instance.scale *= shown;
        visit(instance);
      }
    }
  }
};

/// The groups point into the list. The finest levels come first, because they are the nearest and hide the most.
inline std::vector<ScatterMeshGroup> group_scatter(const ScatterList& list) {
  std::map<std::pair<int, ScatterModelId>, ScatterMeshGroup> by_level;
  for (std::size_t k = 0; k < list.batches.size(); ++k) {
    const InstanceBatch& batch = list.batches[k];
    ScatterMeshGroup& group = by_level[{batch.level, list.models[k]}];
    group.model = list.models[k];
    group.level = batch.level;
    group.batches.push_back(&batch);
    group.most += batch.count;
  }
  std::vector<ScatterMeshGroup> groups;
  groups.reserve(by_level.size());
  for (auto& [key, group] : by_level) {
    std::ranges::stable_sort(group.batches, {}, &InstanceBatch::nearest);
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace stillpoint::engine
