#pragma once

#include <list>
#include <mutex>

#include "base/thread_pool.h"
#include "formats/images/picture.h"
#include "graphics/scene/draw_list.h"
#include "ground/drawing/atmosphere_luts.h"
#include "stillpoint/sensors.h"

namespace stillpoint::engine {

/// Chooses what the ray caster computes for each pixel.
struct Channels {
  bool color = false;
  bool radiance = false;
  bool depth = false;
  bool normals = false;
  bool labels = false;  ///< What the pixel shows, with its id and its kind.
  bool sea = false;     ///< Whether the depth, the normals and the labels stop at water.
  /// If this is set, the color is the physical radiance times this factor, with no tone mapping.
  std::optional<double> exposure{};
  bool stone_ids = false;  ///< Whether the labels have the ids of the stones in the ground.
  bool measures = false;   ///< Whether even a color alone is cast as precisely as a sensor's channels are.

  [[nodiscard]] bool is_for_sensor() const { return measures || radiance || depth || normals || labels || exposure; }
};

/// The channels of a band of rows, from the top. Those that were not chosen are empty.
struct CameraImage {
  Picture color{0, 0};
  std::vector<glm::vec3> radiance;
  DepthPicture depth;
  std::vector<glm::vec3> normals;  ///< On the body's axes, and zero where the pixel shows nothing.
  std::vector<What> what;
  std::vector<std::uint64_t> ids;
  std::vector<ScatterKind> kinds;
};

/// Draws the ground's implicit surface on the CPU, with no OpenGL, as James's first fractal terrain was drawn. Its draw
/// lists must have a `ground`. It is thread-safe, and the result does not depend on the number of threads.
class RayCaster {
 public:
  /// Renders the given rows. A `camera` replaces the list's lens, whose picture must contain the camera's.
  CameraImage render(Executor& executor, const DrawList& list, const RenderOptions& options, const Channels& channels,
                     const Rows& rows = {}, const std::optional<Pinhole>& camera = std::nullopt);

 private:
  const AtmosphereLuts& luts_of(const BodyParameters& body);

  std::mutex mutex_;
  std::list<AtmosphereLuts> luts_;
};

}  // namespace stillpoint::engine
