#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "stillpoint/ground.h"
#include "stillpoint/object.h"

namespace stillpoint {

namespace detail {
struct WorldState;
}

struct WorldOptions {
  /// Stands in for the file system: it gives a file's bytes, or none if there is no such file.
  std::function<std::optional<std::string>(const std::string& path)> read_file{};
  int step_rate = 60;  ///< Steps of physics a second, from 10 to 10,000.
};

/// With a radius, it is a sphere that moves.
struct Ray {
  Position origin{};
  Vec3 direction{};  ///< Of any length but zero.
  double range = unlimited;
  double radius = 0.0;
  Frame frame{};
  ObjectId ignore{};    ///< It may be stale. The ray also passes through any object that holds its origin.
  bool objects = true;  ///< Whether it hits them.
  bool sea = false;     ///< Whether it stops there, or goes on to the sea floor.
  /// How true to the ground a sphere is; zero for 2 mm plus 1% of its radius. A larger one is much faster.
  double tolerance = 0.0;
  bool scatter = true;  ///< Whether it hits rocks and plants.
};

struct Hit {
  enum class What : std::uint8_t { nothing, ground, sea, object, scatter };

  What what = What::nothing;
  double distance = unlimited;
  Position position{};  ///< Of the point touched. This and the normal are in the ray's frame.
  Vec3 normal{};
  int body = -1;        ///< That was hit, or in whose frame the object is.
  Location location{};  ///< Of the point, on that body.
  ObjectId object{};
  std::uint64_t tag = 0;
  ScatterKind kind = ScatterKind::rock;  ///< Of scatter.

  explicit operator bool() const { return what != What::nothing; }
};

struct SightLine {
  Position from{};
  Position to{};
};

/// Levels a pad around one point, or a road through several, with a straight grade between each two.
struct Flatten {
  struct Point {
    Coordinates where{};
    std::optional<double> height{};  ///< None keeps the height that is there.
  };

  std::vector<Point> path{};
  double radius = 0.0;   ///< Of a pad; half the width of a road.
  double falloff = 0.0;  ///< Beyond that, the ground returns to what it was over this distance.
  std::optional<SurfaceType> surface{};
  std::optional<std::array<float, 3>> color{};
  int body = 0;
};

/// Counts up from 1, the world file's own first.
using EditId = std::uint64_t;

/// Bodies, their objects, and the physics that moves those. It needs no camera. A copy is another handle on the same
/// world.
///
/// Any thread may call anything. Queries run side by side; a change, or `advance`, has the objects to itself meanwhile.
/// A stale id or an unknown name throws `NotFound`.
class STILLPOINT_CLASS World {
 public:
  /// A world file or, where there is none of that name, a preset.
  STILLPOINT_API static World open(const std::string& file_or_preset, const WorldOptions& options = {});
  /// From a world file's bytes. `name` stands for its path.
  STILLPOINT_API static World from_memory(std::string_view bytes, const std::string& name = "world",
                                          const WorldOptions& options = {});

  // A move copies, so that none is ever empty.
  World(const World&) = default;
  World& operator=(const World&) = default;
  ~World() = default;

  /// A message for each model so far that was read without some part of its file, such as a glTF extension.
  [[nodiscard]] STILLPOINT_API std::vector<std::string> warnings() const;

  // Bodies and frames.
  [[nodiscard]] STILLPOINT_API int body_count() const;
  [[nodiscard]] STILLPOINT_API int find_body(std::string_view name) const;
  [[nodiscard]] STILLPOINT_API BodyInfo body(int index = 0) const;
  [[nodiscard]] STILLPOINT_API Ground ground(int body = 0) const;
  /// The unit vector toward the sun from a body's center now, in its spinning frame.
  [[nodiscard]] STILLPOINT_API Vec3 sun(int body = 0) const;
  [[nodiscard]] STILLPOINT_API Motion viewpoint(std::string_view name) const;
  /// The same motion as another frame sees it now.
  [[nodiscard]] STILLPOINT_API Motion convert(const Motion& motion, Frame to) const;

  // Rays. A batch gives the same results as single calls, many times as fast. Its two spans must be of one size.
  [[nodiscard]] STILLPOINT_API Hit cast(const Ray& ray) const;
  STILLPOINT_API void cast(std::span<const Ray> rays, std::span<Hit> hits) const;
  /// Whether nothing is between the two points. Either may be on the ground, or inside an object.
  [[nodiscard]] STILLPOINT_API bool line_of_sight(const SightLine& line, Frame frame = {}) const;
  [[nodiscard]] STILLPOINT_API std::vector<bool> lines_of_sight(std::span<const SightLine> lines,
                                                                Frame frame = {}) const;

  // Edits. Heights, rays, physics and views all follow.
  STILLPOINT_API EditId flatten(const Flatten& flatten);
  STILLPOINT_API void undo(EditId edit);

  // Objects.
  /// One that is dynamic, a walker or a flyer comes up to the surface if it is put under it.
  STILLPOINT_API ObjectId add(const Object& object);
  STILLPOINT_API void remove(ObjectId id);
  [[nodiscard]] STILLPOINT_API bool contains(ObjectId id) const;
  [[nodiscard]] STILLPOINT_API Object object(ObjectId id) const;
  [[nodiscard]] STILLPOINT_API ObjectState state(ObjectId id) const;
  STILLPOINT_API void set_data(ObjectId id, std::string_view data);
  /// Oldest first.
  [[nodiscard]] STILLPOINT_API std::vector<ObjectId> objects() const;
  /// The oldest of that name. It looks at each in turn.
  [[nodiscard]] STILLPOINT_API ObjectId find_object(std::string_view name) const;
  /// By their positions, nearest first, whichever frames they are in.
  [[nodiscard]] STILLPOINT_API std::vector<Neighbor> nearest(const Position& center, std::size_t count,
                                                             double radius = unlimited, Frame frame = {}) const;
  [[nodiscard]] std::vector<Neighbor> within(const Position& center, double radius, Frame frame = {}) const {
    return nearest(center, std::numeric_limits<std::size_t>::max(), radius, frame);
  }

  // Physics.
  /// At once, through whatever is between.
  STILLPOINT_API void set_motion(ObjectId id, const Motion& motion);
  /// Has a kinematic object arrive in `seconds`, and stop.
  STILLPOINT_API void move_to(ObjectId id, const Position& position, const Quat& rotation, double seconds);
  STILLPOINT_API void set_control(ObjectId id, const Control& control);
  STILLPOINT_API void set_thrust(ObjectId id, const Thrust& thrust);
  STILLPOINT_API void apply_impulse(ObjectId id, const Impulse& impulse);
  /// Takes the fixed steps that fit in `seconds`, an hour at most, and keeps the rest for the next call. Gives what
  /// began or ceased to touch meanwhile.
  STILLPOINT_API std::vector<ContactEvent> advance(double seconds);
  [[nodiscard]] STILLPOINT_API double time() const;
  /// Moves the clock, and with it the bodies and the sun. Objects stay as they are in their frames.
  STILLPOINT_API void set_time(double seconds);

 private:
  friend struct detail::WorldState;
  explicit World(std::shared_ptr<detail::WorldState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::WorldState> state_;
};

}  // namespace stillpoint
