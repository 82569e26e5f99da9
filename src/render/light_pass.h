#pragma once

#include <optional>

#include "render/gl.h"
#include "render/window.h"
#include "view/light_tables.h"

namespace stillpoint::engine::render {

/// Turns the terrain pass's samples into finished pixels: detail, sunlight, sea, air, tone mapping and anti-aliasing.
class LightPass {
 public:
  /// The texture units of the terrain pass's color, tilt, cover, height and depth are 0 to 4; the pass's own follow.
  static constexpr GLuint first_own_unit = 5;

  LightPass();

  /// Once a frame, before `draw`.
  void prepare(const DrawList& list);
  void draw(const Lens& lens, const Window& window) const;

 private:
  /// An eye as seen in the space where the body is a sphere.
  struct RoundEye {
    glm::dvec3 up;
    double height;
  };

  void prepare_sky(const DrawList& list, const RoundEye& eye);
  void prepare_detail(const Eye& eye) const;

  Program program_;
  Object vertex_array_;
  Object details_;
  Object sunlight_;
  Object skylight_;
  Object radiance_;
  Object optical_depth_;
  std::optional<Air> air_;
  std::optional<LightTables> light_;
};

}  // namespace stillpoint::engine::render
