#include "ground/scatter/scatter_kinds.h"

namespace stillpoint::engine {

const ScatterKindTraits& traits_of(ScatterKind kind) {
  using enum SurfaceType;
  using Color = glm::ivec3;
  // They are in the order of `ScatterKind`.
  static const std::array<ScatterKindTraits, scatter_kind_names.size()> traits{{
      {0.75, 0.62, 0.53, {}, 10.0, {0.3, 2.0}, {soil, rock}, {}},
      {0.3, 0.345, 0.16, {{-0.1, 0.9, 0.016}, {0.24, 0.85, 0.11}}, 8.0, {9.0, 22.0}, {forest}, Color(48, 68, 40)},
      {0.55, 0.54, 0.365, {{-0.1, 0.6, 0.025}, {0.34, 0.96, 0.29}}, 8.0, {8.0, 17.0}, {forest}, Color(64, 88, 40)},
      {0.9, 0.99, 0.6, {{-0.2, 0.9, 0.5}}, 10.0, {0.6, 2.0}, {grass, forest}, Color(70, 88, 44)},
      {0.3,
       0.75,
       0.25,
       {{-0.1, 0.75, 0.02}, {0.62, 0.98, 0.18}},
       12.0,
       {7.0, 16.0},
       {sand, forest},
       Color(72, 100, 44)},
      {0.9, 1.0, 0.51, {{-0.2, 0.8, 0.42}}, 10.0, {0.4, 1.4}, {sand, soil}, Color(116, 116, 80)},
      {0.3, 0.335, 0.11, {{-0.1, 1.0, 0.06}}, 25.0, {2.0, 7.0}, {sand, soil}, Color(84, 108, 68)},
      {0.55, 1.02, 0.24, {{-0.1, 0.7, 0.03}, {0.64, 0.98, 0.17}}, 45.0, {5.0, 11.0}, {grass}, Color(92, 104, 52)},
      {0.3, 0.405, 0.18, {{-0.1, 0.8, 0.012}, {0.4, 0.97, 0.12}}, 8.0, {8.0, 17.0}, {forest}, Color(96, 120, 52)},
      {0.4, 0.565, 0.26, {{-0.1, 0.75, 0.016}, {0.62, 1.0, 0.19}}, 16.0, {20.0, 42.0}, {forest}, Color(56, 88, 42)},
      {0.5, 0.65, 0.33, {{-0.1, 0.6, 0.023}, {0.34, 0.96, 0.25}}, 12.0, {9.0, 20.0}, {forest}, Color(70, 92, 44)},
      {0.3, 0.4, 0.2, {{-0.1, 0.9, 0.015}, {0.58, 0.98, 0.13}}, 9.0, {10.0, 24.0}, {forest}, Color(68, 88, 60)},
      {0.3, 0.345, 0.16, {{-0.1, 0.9, 0.014}, {0.24, 0.85, 0.1}}, 8.0, {8.0, 24.0}, {forest}, Color(56, 76, 48)},
      // A model lies within a ball of its size. Which instances exist must not depend on its file, which the ground
      // library does not read, so it has no footprint.
      {0.0, 1.0, 1.75, {}, 10.0, {0.8, 1.2}, {}, {}},
  }};
  return traits.at(static_cast<int>(kind));
}

}  // namespace stillpoint::engine
