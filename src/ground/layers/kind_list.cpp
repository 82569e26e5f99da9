#include "ground/layers/kind.h"

// The list of layer kinds. The kind NAME defines `make_NAME_kind` in its file in kinds/.
// clang-format off
#define STILLPOINT_LAYER_KINDS(KIND) \
  KIND(fbm) \
  KIND(hybrid) \
  KIND(heterogeneous) \
  KIND(ridged) \
  KIND(erosion) \
  KIND(craters) \
  KIND(dunes) \
  KIND(stones) \
  KIND(elevation) \
  KIND(drainage) \
  KIND(landform) \
  KIND(stamp)
// clang-format on

namespace stillpoint::engine::terrain {

#define STILLPOINT_DECLARE_KIND(name) std::shared_ptr<LayerKind> make_##name##_kind();
#define STILLPOINT_MAKE_KIND(name) make_##name##_kind(),

STILLPOINT_LAYER_KINDS(STILLPOINT_DECLARE_KIND)

std::vector<std::shared_ptr<LayerKind>> make_layer_kinds() { return {STILLPOINT_LAYER_KINDS(STILLPOINT_MAKE_KIND)}; }

std::shared_ptr<LayerKind> make_layer_kind(std::string_view name) {
  for (const auto& kind : make_layer_kinds()) {
    if (kind->name() == name) return kind;
  }
  return nullptr;
}

}  // namespace stillpoint::engine::terrain
