#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "stillpoint/ground.h"
#include "stillpoint/joint.h"
#include "stillpoint/orbit.h"

namespace stillpoint {

namespace detail {
struct WorldState;
}

struct WorldOptions {
  /// If set, this replaces the file system for every file that the world reads, including elevation files and the
  /// models of objects that are added later. It returns a file's bytes, or nothing if there is no such file.
  std::function<std::optional<std::string>(const std::string& path)> read_file{};
  int step_rate = 60;  ///< Physics steps per second, from 10 to 10,000.
  QueryOptions queries{};
  /// Lets `World::load` go on if the world file's ground has changed since the save. Objects then stay where they were.
  bool accept_new_ground = false;
};

/// A ray to cast or, if it has a radius, a sphere to sweep.
struct Ray {
  Position origin{};
  Vec3 direction{};          ///< The direction may have any length except zero.
  double range = unlimited;  ///< The greatest distance at which to report a hit. A short range is faster.
  double radius = 0.0;
  Frame frame{};  ///< The frame of `origin` and `direction`.
  /// An object for the ray to pass through. The id may be stale. The ray also passes through any object that contains
  /// its origin, except for the model of a fixed object.
  ObjectId ignore{};
  bool objects = true;  ///< Whether the ray hits objects.
  bool sea = false;     ///< Whether the ray stops at the sea, a lake or a river, instead of going on to the bed.
  /// How far from its true place the ground may be taken to be, in meters. A larger tolerance is much faster. Zero
  /// makes a ray exact, and gives a sweep 2 mm plus 1% of its radius.
  double tolerance = 0.0;
  bool scatter = true;                ///< Whether the ray hits rocks and plants.
  double spread = 0.0;                ///< What each meter traveled adds to the tolerance of a ray. A sweep ignores it.
  std::uint32_t layers = all_layers;  ///< The ray hits an object only if this has the bit of the object's layer.
};

/// The result of casting a `Ray`. It converts to false if the ray hit nothing.
struct Hit {
  /// `sea` stands for a lake or a river too.
  enum class What : std::uint8_t { nothing, ground, sea, object, scatter };

  What what = What::nothing;
  double distance = unlimited;
  Position position{};    ///< The point that was hit, in the ray's frame.
  Vec3 normal{};          ///< The surface normal at that point, in the ray's frame.
  int body = -1;          ///< The index of the body that was hit, or of the body whose frame the object is in.
  Location location{};    ///< The location of the point on that body.
  ObjectId object{};      ///< The object that was hit, if any.
  std::uint64_t tag = 0;  ///< That object's `tag`.
  ScatterKind kind = ScatterKind::rock;  ///< The kind of the rock or plant that was hit, if any.
  int rule = -1;                         ///< Its `rule` and `key`, as in `ScatterInstance`.
  std::uint64_t key = 0;
  std::uint64_t id = 0;  ///< The `id` of the rock or plant, or the `serial` of the object. Otherwise, it is 0.

  explicit operator bool() const { return what != What::nothing; }
};

/// The endpoints of a line-of-sight test.
struct SightLine {
  Position from{};
  Position to{};
};

/// A set of bodies, the objects on and around them, and the physics that moves those objects. A world needs no camera.
/// Copying a `World` makes another handle to the same world.
///
/// `World` is thread-safe. Queries run concurrently with each other, but ray casts and object queries block while
/// `advance` or a modification is running. A stale id or an unknown name throws `NotFound`.
class STILLPOINT_CLASS World {
 public:
  /// Opens a world file or, if there is no such file, the preset with that name. Throws `Error` if there is neither, or
  /// if the file is invalid.
  STILLPOINT_API static World open(const std::string& file_or_preset, const WorldOptions& options = {});
  /// Works like `open`, but takes the contents of a world file. `name` serves as the file's path, both in error
  /// messages and for finding the files that it refers to.
  STILLPOINT_API static World from_memory(std::string_view bytes, const std::string& name = "world",
                                          const WorldOptions& options = {});

  /// Makes a separate world from what `checkpoint` returned, in any process. It reads the elevation files and the
  /// models again, from the same paths, and it has the checkpoint's step rate. Throws `Error` if the bytes are damaged,
  /// or if the ground would be different.
  STILLPOINT_API static World restore(std::string_view checkpoint, const WorldOptions& options = {});

  /// Opens a saved world, which `save` or a server wrote, with the ids that its objects and edits had. It is applied to
  /// `file_or_preset` as that is now or, if that is empty, to the world file that it was saved from. Throws `Error` if
  /// the save is damaged, or was made for another ground.
  STILLPOINT_API static World load(const std::string& saved, const std::string& file_or_preset = {},
                                   const WorldOptions& options = {});

  // Moving a `World` copies the handle, so an instance is never empty.
  World(const World&) = default;
  World& operator=(const World&) = default;
  ~World() = default;

  /// Returns a message for each loaded model in which something was ignored, such as a glTF extension.
  [[nodiscard]] STILLPOINT_API std::vector<std::string> warnings() const;

  /// Returns the world file, the clock, the edits and the objects, with their ids. It leaves out which objects are
  /// touching or asleep, so objects in contact may go on slightly differently in the copy. Throws `Error` for the world
  /// of a client or a server.
  [[nodiscard]] STILLPOINT_API std::string checkpoint() const;

  /// Writes the clock, the edits and the objects to a saved world, which `load` or a server can open. If this fails, or
  /// the process dies meanwhile, the file keeps all that it had. Throws `Error` for the world of a client or a server,
  /// and for a file that is not a saved world or that a server is using.
  STILLPOINT_API void save(const std::string& path) const;

  // Bodies and frames.

  /// Returns the number of bodies. Their indices start at 0.
  [[nodiscard]] STILLPOINT_API int body_count() const;
  /// Returns the index of the body that has this name.
  [[nodiscard]] STILLPOINT_API int find_body(std::string_view name) const;
  [[nodiscard]] STILLPOINT_API BodyInfo body(int index = 0) const;
  /// Returns a snapshot of a body's terrain. Later edits do not change the snapshot, so call this again after an edit.
  [[nodiscard]] STILLPOINT_API Ground ground(int body = 0) const;
  /// Returns the current unit vector from a body's center toward the sun, in the body's spinning frame.
  [[nodiscard]] STILLPOINT_API Vec3 sun(int body = 0) const;
  /// Returns the position and the rotation of one of the world file's viewpoints.
  [[nodiscard]] STILLPOINT_API Motion viewpoint(std::string_view name) const;
  /// Expresses a motion in another frame, at the current time.
  [[nodiscard]] STILLPOINT_API Motion convert(const Motion& motion, Frame to) const;

  // Rays. On a client, these throw `Pending` if they need data that has not arrived from the server.

  /// Finds the first ground, object, rock or plant along a ray. A ray that starts underground hits at distance 0.
  [[nodiscard]] STILLPOINT_API Hit cast(const Ray& ray) const;
  /// Casts a batch of rays, which gives the same results several times faster. The spans must have the same size.
  STILLPOINT_API void cast(std::span<const Ray> rays, std::span<Hit> hits) const;
  /// Returns whether nothing lies between two points. Either point may be on the ground, or inside an object.
  [[nodiscard]] STILLPOINT_API bool line_of_sight(const SightLine& line, Frame frame = {}) const;
  /// Tests a batch of lines of sight.
  [[nodiscard]] STILLPOINT_API std::vector<bool> lines_of_sight(std::span<const SightLine> lines,
                                                                Frame frame = {}) const;

  // Edits. Heights, scatter, rays, physics and views all reflect them.

  /// Levels a pad or a road. Objects on the edited ground wake up, and either rise with the ground or fall.
  STILLPOINT_API EditId flatten(const Flatten& flatten);
  /// Digs, heaps, smooths or paints, and returns what that moved. Objects follow the ground as they do for a pad.
  STILLPOINT_API Stroke brush(const Brush& brush);
  /// Removes rocks and plants. Throws `NotFound` if the clearing is for an instance that does not stand there.
  STILLPOINT_API EditId clear(const Clearing& clearing);
  /// Reverts an edit of any kind, whatever has come after it. `Ground::edits` lists them.
  STILLPOINT_API void undo(EditId edit);

  // Objects.

  /// Adds an object, and loads its model if it has one. A dynamic object, a walker or a flyer that is placed
  /// underground is moved up to the surface.
  STILLPOINT_API ObjectId add(const Object& object);
  /// Removes an object with its joints and whatever is attached to it. Its passengers stay, and lose their parent.
  STILLPOINT_API void remove(ObjectId id);
  /// Gives an object a new description, except for its `motion`. It keeps its id, its input and its joints.
  STILLPOINT_API void change(ObjectId id, const Object& object);
  /// Sets the mass of a dynamic object, a walker or a flyer, and how much of it is fuel.
  STILLPOINT_API void set_mass(ObjectId id, double mass, double fuel = 0.0);
  /// Adds a part to the end of an object's `parts`, and its mass and fuel to the object's. An object that is not yet a
  /// compound becomes one, with its present shape as the first part. Returns the new part's index.
  STILLPOINT_API std::size_t add_part(ObjectId id, const Part& part);
  /// Takes a part out of a compound, with its share of the mass and the fuel. Later parts move up by one. Returns the
  /// part as an object, with the motion that it had, which `add` accepts.
  STILLPOINT_API Object remove_part(ObjectId id, std::size_t index);
  [[nodiscard]] STILLPOINT_API bool contains(ObjectId id) const;
  /// Returns a copy of an object's description, with its current motion and with its defaults resolved.
  [[nodiscard]] STILLPOINT_API Object object(ObjectId id) const;
  /// Returns the part of an object that the physics changes. Unlike `object`, this copies no strings.
  [[nodiscard]] STILLPOINT_API ObjectState state(ObjectId id) const;
  /// Replaces an object's `data`, which may be up to 1 MiB.
  STILLPOINT_API void set_data(ObjectId id, std::string_view data);
  /// Does the same for its `secret`.
  STILLPOINT_API void set_secret(ObjectId id, std::string_view secret);
  /// Returns the ids of all objects, oldest first.
  [[nodiscard]] STILLPOINT_API std::vector<ObjectId> objects() const;
  /// Returns the oldest object that has this name. The search takes linear time.
  [[nodiscard]] STILLPOINT_API ObjectId find_object(std::string_view name) const;
  /// Returns up to `count` objects whose positions are within `radius` of `center`, nearest first. `center` is in
  /// `frame`, but the search covers the objects of all frames.
  [[nodiscard]] STILLPOINT_API std::vector<Neighbor> nearest(const Position& center, std::size_t count,
                                                             double radius = unlimited, Frame frame = {}) const;
  /// Returns every object whose position, or any part of whose shape, is within `radius` of `center`. The distances
  /// are to the objects' positions, and the nearest comes first.
  [[nodiscard]] STILLPOINT_API std::vector<Neighbor> within(const Position& center, double radius,
                                                            Frame frame = {}) const;
  /// Returns the objects that `probe` would overlap if it were added, oldest first. Only its motion, its shape and its
  /// `collides_with` matter, and it cannot be a mesh.
  [[nodiscard]] STILLPOINT_API std::vector<ObjectId> overlapping(const Object& probe) const;

  // Physics. See docs/physics.md.

  /// Teleports an object, and sets its velocities. It does not collide with anything on the way.
  STILLPOINT_API void set_motion(ObjectId id, const Motion& motion);
  /// Moves a kinematic object so that it arrives after `seconds`, and then stops.
  STILLPOINT_API void move_to(ObjectId id, const Position& position, const Quat& rotation, double seconds);
  /// Sets the input of a walker, a flyer or a vehicle.
  STILLPOINT_API void set_control(ObjectId id, const Control& control);
  /// Sets the lasting force and torque on a dynamic object.
  STILLPOINT_API void set_thrust(ObjectId id, const Thrust& thrust);
  /// Gives an object an instantaneous push.
  STILLPOINT_API void apply_impulse(ObjectId id, const Impulse& impulse);
  /// Adds a force to a dynamic object or a walker for the next step.
  STILLPOINT_API void apply_force(ObjectId id, const Force& force);
  /// Runs as many fixed physics steps as fit in `seconds`, which may be up to a day, and carries the remainder over to
  /// the next call. Returns the contacts that began or ended during those steps.
  STILLPOINT_API std::vector<ContactEvent> advance(double seconds);
  /// Does the same, and calls `before_step` with the length of each step just before it. The callback may use any
  /// function of the world except `advance`. If it throws, the steps that are left are dropped.
  STILLPOINT_API std::vector<ContactEvent> advance(double seconds, const std::function<void(double)>& before_step);
  /// Returns an object's motion for drawing: between its last two steps, by the remainder that `advance` has carried
  /// over. It is therefore up to one step behind `state`, and smooth at any frame rate.
  [[nodiscard]] STILLPOINT_API Motion interpolated(ObjectId id) const;
  /// Returns the state of each of a vehicle's wheels.
  [[nodiscard]] STILLPOINT_API std::vector<WheelState> wheels(ObjectId id) const;
  /// Returns the density of the air at a position, in kg/m^3.
  [[nodiscard]] STILLPOINT_API double air_density(const Position& position, Frame frame = {}) const;
  /// Returns the world's clock, in seconds.
  [[nodiscard]] STILLPOINT_API double time() const;
  /// Sets the clock forward or back, which moves the bodies and the sun. Objects keep their state relative to their
  /// frames.
  STILLPOINT_API void set_time(double seconds);

  // Joints. At least one of a joint's two objects must be dynamic or a walker.

  STILLPOINT_API JointId add_joint(const Joint& joint);
  STILLPOINT_API void remove_joint(JointId id);
  /// Returns all joints, in the order of their ids.
  [[nodiscard]] STILLPOINT_API std::vector<JointId> joints() const;
  /// Returns the first joint that has this name.
  [[nodiscard]] STILLPOINT_API JointId find_joint(std::string_view name) const;
  [[nodiscard]] STILLPOINT_API Joint joint(JointId id) const;
  [[nodiscard]] STILLPOINT_API JointState joint_state(JointId id) const;
  /// Sets a joint's `motor_speed`, `motor_force` and `motor_target`.
  STILLPOINT_API void set_motor(JointId id, double speed, double force, std::optional<double> target = {});
  /// Returns the joints that broke during the last call of `advance`.
  [[nodiscard]] STILLPOINT_API std::vector<JointId> broken_joints() const;

  // Objects aboard others.

  /// Sets an object's `parent`, or clears it for the default id. The object stays where it is.
  STILLPOINT_API void set_parent(ObjectId id, ObjectId parent);
  /// Converts a motion on an object's own axes to its frame, and back. The `frame` of a motion on an object's axes is
  /// ignored. A motion with no velocity is at rest relative to the object.
  [[nodiscard]] STILLPOINT_API Motion motion_on(ObjectId id, const Motion& relative) const;
  [[nodiscard]] STILLPOINT_API Motion relative_to(ObjectId id, const Motion& motion) const;

  // Orbits. These throw `Error` on a plane, and where nothing attracts.

  /// Returns the orbit that a motion would follow around the body of its frame, if it coasted in a vacuum.
  [[nodiscard]] STILLPOINT_API Orbit orbit(const Motion& motion) const;
  /// Returns the motion of an object on an orbit. It faces forward along the orbit, with its z axis outward.
  [[nodiscard]] STILLPOINT_API Motion orbit_motion(const Orbit& orbit) const;
  /// Returns `count` points, evenly spaced over the next `seconds`, of the path that a motion would coast along. The
  /// path passes from one body's attraction to the next, and ignores air. If it meets the ground or the water, it ends
  /// early, with a point there.
  [[nodiscard]] STILLPOINT_API std::vector<PathPoint> predict(const Motion& motion, double seconds,
                                                              std::size_t count = 256) const;

 private:
  friend struct detail::WorldState;
  explicit World(std::shared_ptr<detail::WorldState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::WorldState> state_;
};

}  // namespace stillpoint
