#pragma once

#include <mutex>
#include <unordered_map>

#include "ground/ground.h"
#include "ground/water/inland_water.h"

// A pad that is dug into a river or a lake of a drainage layer fills up to the lowest place on its rim, and is then a
// pond. Pads that overlap fill as one.
namespace stillpoint::engine {

inline bool is_pad(const terrain::Piece& piece) { return piece.edit->nodes.size() == 1; }

/// Remembers the levels of the ponds of one snapshot. It is thread-safe.
class Ponds {
 public:
  /// Returns what the pads at a site make of the drainage's water there.
  InlandWater apply(const Ground& ground, const Site& site, InlandWater water);
  /// Returns the level of a pad's pond, or minus infinity if no river or lake reaches it.
  double level_of(const Ground& ground, const std::shared_ptr<const Edit>& pad);

 private:
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, double> levels_;  ///< By the edit's id.
};

/// Returns the pads of a ground whose ponds may change with these edits.
std::vector<std::shared_ptr<const Edit>> pads_around(const Ground& ground,
                                                     std::span<const std::shared_ptr<const Edit>> edits);

}  // namespace stillpoint::engine
