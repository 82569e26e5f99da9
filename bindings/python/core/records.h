#pragma once

#include <tuple>

#include "stillpoint/client.h"
#include "stillpoint/scatter_model.h"
#include "stillpoint/server.h"
#include "stillpoint/tile_stream.h"

// Describes the library's value types for convert.h. To give Python a new field of a struct, list it here and in the
// struct's class in the package.
namespace stillpoint::python {

/// A type that is `width` numbers of one `Scalar` type and nothing else. It is a NumPy array in Python, and so is a
/// vector or a span of them, with no copy.
template <class T>
struct Numbers;

template <class Number, std::size_t Width>
struct NumbersOf {
  using Scalar = Number;
  static constexpr std::size_t width = Width;
};

// clang-format off
template <class T> requires std::is_arithmetic_v<T> struct Numbers<T> : NumbersOf<T, 1> {};
template <class T> requires std::is_enum_v<T> struct Numbers<T> : NumbersOf<std::underlying_type_t<T>, 1> {};
template <class T, std::size_t Width> struct Numbers<std::array<T, Width>> : NumbersOf<T, Width> {};
template <> struct Numbers<Vec3> : NumbersOf<double, 3> {};
template <> struct Numbers<Quat> : NumbersOf<double, 4> {};
template <> struct Numbers<Coordinates> : NumbersOf<double, 2> {};
template <> struct Numbers<Location> : NumbersOf<double, 3> {};
template <> struct Numbers<Attitude> : NumbersOf<double, 3> {};
template <> struct Numbers<EastNorth> : NumbersOf<double, 2> {};

/// The name of the package's class for an enum or a struct. A struct without one becomes a dict.
template <class T> inline constexpr const char* python_class = nullptr;
template <> inline constexpr const char* python_class<Abilities> = "Abilities";
template <> inline constexpr const char* python_class<PlayerEvent> = "PlayerEvent";
template <> inline constexpr const char* python_class<PlayerEvent::Kind> = "PlayerEventKind";
template <> inline constexpr const char* python_class<PlayerMove> = "PlayerMove";
template <> inline constexpr const char* python_class<Request::Kind> = "RequestKind";
template <> inline constexpr const char* python_class<Above> = "Above";
template <> inline constexpr const char* python_class<BodyInfo> = "Body";
template <> inline constexpr const char* python_class<ClientEvent> = "ClientEvent";
template <> inline constexpr const char* python_class<ClientEvent::Kind> = "ClientEventKind";
template <> inline constexpr const char* python_class<ContactEvent> = "Contact";
template <> inline constexpr const char* python_class<Footing> = "Footing";
template <> inline constexpr const char* python_class<Form> = "Form";
template <> inline constexpr const char* python_class<Frame> = "Frame";
template <> inline constexpr const char* python_class<Mobility> = "Mobility";
template <> inline constexpr const char* python_class<Motion> = "Motion";
template <> inline constexpr const char* python_class<Neighbor> = "Neighbor";
template <> inline constexpr const char* python_class<Object> = "Object";
template <> inline constexpr const char* python_class<ObjectId> = "ObjectId";
template <> inline constexpr const char* python_class<ObjectState> = "ObjectState";
template <> inline constexpr const char* python_class<EditInfo> = "Edit";
template <> inline constexpr const char* python_class<EditKind> = "EditKind";
template <> inline constexpr const char* python_class<Light> = "Light";
template <> inline constexpr const char* python_class<MaterialInfo> = "Material";
template <> inline constexpr const char* python_class<ScatterRuleInfo> = "ScatterRule";
template <> inline constexpr const char* python_class<Engine> = "Engine";
template <> inline constexpr const char* python_class<Joint> = "Joint";
template <> inline constexpr const char* python_class<JointId> = "JointId";
template <> inline constexpr const char* python_class<JointKind> = "JointKind";
template <> inline constexpr const char* python_class<JointState> = "JointState";
template <> inline constexpr const char* python_class<Medium> = "Medium";
template <> inline constexpr const char* python_class<Orbit> = "Orbit";
template <> inline constexpr const char* python_class<Part> = "Part";
template <> inline constexpr const char* python_class<PathPoint> = "PathPoint";
template <> inline constexpr const char* python_class<Wheel> = "Wheel";
template <> inline constexpr const char* python_class<WheelState> = "WheelState";
template <> inline constexpr const char* python_class<Wing> = "Wing";
template <> inline constexpr const char* python_class<Rocks> = "Rocks";
template <> inline constexpr const char* python_class<ScatterKind> = "ScatterKind";
template <> inline constexpr const char* python_class<SurfaceType> = "SurfaceType";
template <> inline constexpr const char* python_class<WaterKind> = "WaterKind";
// clang-format on

template <class Struct, class Value>
struct Field {
  const char* name;
  Value Struct::* member;
  bool is_bytes = false;  ///< Whether a string is `bytes` in Python, and not `str`.
};

/// A tuple of a struct's `Field`s.
template <class T>
inline constexpr std::nullptr_t fields = nullptr;

// NOLINTBEGIN(bugprone-macro-parentheses): these are declarations.
#define RECORD(Struct, ...) \
  template <>               \
  inline constexpr auto fields<Struct> = []<class T = Struct>() { return std::tuple(__VA_ARGS__); }()
#define F(name) Field<T, decltype(T::name)>(#name, &T::name)
#define BYTES(name) Field<T, std::string>(#name, &T::name, true)
// NOLINTEND(bugprone-macro-parentheses)

RECORD(Frame, F(body), F(spinning));
RECORD(Motion, F(frame), F(position), F(rotation), F(velocity), F(angular_velocity));
RECORD(QueryOptions, F(cache_budget), F(threads));
RECORD(WorldOptions, F(step_rate), F(queries), F(accept_new_ground));
RECORD(BodyInfo, F(name), F(parent), F(flat), F(radius), F(polar_radius), F(gravity), F(sea_level), F(day));
RECORD(Surface, F(type), F(color));
RECORD(Water, F(kind), F(level), F(depth), F(flow_east), F(flow_north), F(flow));
RECORD(Reach, F(points), F(width), F(catchment), F(discharge));
RECORD(MaterialInfo, F(name), F(type), F(pattern), F(friction), F(texture), F(normal_map), F(texture_size), F(data));
RECORD(ScatterRuleInfo, F(name), F(kind), F(models), F(unit_height));
RECORD(ScatterInstance, F(id), F(kind), F(variant), F(position), F(rotation), F(scale), F(color), F(rule));
RECORD(CollisionMesh, F(origin), F(rotation), F(columns), F(rows), F(vertices), F(indices), F(error));
RECORD(GroundRay, F(range), F(sea), F(tolerance), F(spread));
RECORD(GroundHit, F(distance), F(sea), F(position), F(normal), F(location));
RECORD(Ray, F(range), F(radius), F(frame), F(ignore), F(objects), F(sea), F(tolerance), F(scatter), F(spread),
       F(layers));
RECORD(Hit, F(distance), F(normal), F(what), F(id), F(kind), F(position), F(location), F(body), F(tag));
RECORD(Flatten::Point, F(where), F(height));
RECORD(Flatten, F(path), F(radius), F(falloff), F(surface), F(color), F(body));

RECORD(Brush, F(where), F(radius), F(amount), F(smooth), F(surface), F(color), F(body));
RECORD(Clearing, F(where), F(radius), F(instance), F(body));
RECORD(Stroke, F(edit), F(removed), F(added));
RECORD(EditInfo, F(id), F(kind), F(path), F(radius), F(falloff), F(amount), F(smooth), F(surface), F(color));
RECORD(Light, F(position), F(direction), F(color), F(intensity), F(range), F(cone));
RECORD(ObjectId, F(issuer), F(serial));
RECORD(Part, F(position), F(attitude), F(form), F(radius), F(height), F(size), F(points), F(mass), F(fuel), F(name),
       F(color));
RECORD(Wheel, F(position), F(radius), F(width), F(travel), F(stiffness), F(damping), F(friction), F(steer), F(drive),
       F(power), F(brake));
RECORD(Wing, F(position), F(area), F(aspect_ratio), F(incidence), F(roll), F(drag), F(stall), F(elevator), F(aileron),
       F(rudder));
RECORD(Engine, F(position), F(direction), F(force), F(power), F(exhaust_speed), F(gimbal), F(medium));
RECORD(Object, F(motion), F(mobility), F(mass), F(form), F(radius), F(height), F(size), F(friction), F(restitution),
       F(rolling_resistance), F(max_slope), F(step_height), F(acceleration), F(tag), F(name), BYTES(data), F(model),
       F(scale), F(model_origin), F(color), F(owner), F(player), F(points), F(triangles), F(parts), F(center_of_mass),
       F(drag), F(layer), F(collides_with), F(trigger), F(parent), F(interior), F(gravity), F(jetpack), F(wheels),
       F(wings), F(engines), F(fuel), F(torque), F(lights), BYTES(secret));
RECORD(ObjectState, F(motion), F(footing), F(asleep), F(on_rails), F(parent), F(mass), F(fuel), F(submerged));
RECORD(Control, F(velocity), F(turn), F(jump), F(jet), F(throttle), F(brake), F(steer), F(pitch), F(roll));
RECORD(Force, F(linear), F(offset), F(torque));
RECORD(Thrust, F(force), F(torque), F(own_axes));
RECORD(Impulse, F(linear), F(offset), F(angular));
RECORD(ContactEvent, F(began), F(time), F(first), F(second), F(frame), F(position), F(normal), F(impulse), F(scatter),
       F(trigger));
RECORD(Neighbor, F(id), F(distance));
RECORD(WheelState, F(position), F(steer), F(angle), F(load), F(slip));
RECORD(JointId, F(object), F(number));
RECORD(Joint, F(kind), F(first), F(second), F(anchor), F(axis), F(second_anchor), F(min), F(max), F(stiffness),
       F(damping), F(rest), F(motor_force), F(motor_speed), F(motor_target), F(break_force), F(break_torque),
       F(collide), F(name));
RECORD(JointState, F(position), F(force), F(torque));
RECORD(Orbit, F(body), F(semi_major_axis), F(eccentricity), F(inclination), F(ascending_node), F(periapsis),
       F(true_anomaly), F(periapsis_altitude), F(apoapsis_altitude), F(period), F(time_to_periapsis));
RECORD(PathPoint, F(time), F(motion));

RECORD(SiteOptions, F(body), F(height));
RECORD(SiteInstance, F(id), F(kind), F(variant), F(position), F(rotation), F(scale), F(color), F(rule));
RECORD(Pose, F(matrix), F(carrier));
RECORD(Pinhole, F(intrinsics), F(width), F(height), F(distortion));
RECORD(Lidar, F(directions), F(range), F(min_range), F(times), F(period), F(tolerance), F(spread), F(noise),
       F(dropout));
RECORD(Targets, F(sea), F(scatter), F(objects), F(ignore), F(stone_ids));
RECORD(CastOptions, F(range), F(tolerance), F(spread), F(targets));
RECORD(ScanOptions, F(end), F(seed), F(targets));
RECORD(Returns, F(distance), F(normal), F(what), F(id), F(kind), F(point));
RECORD(PictureOptions, F(color), F(radiance), F(exposure), F(shadows), F(samples), F(sun), F(sea), F(unseen),
       F(stone_ids));
RECORD(Picture, F(color), F(radiance), F(depth), F(normal), F(what), F(id), F(kind));
RECORD(HorizonOptions, F(spread), F(targets));
RECORD(SunlightOptions, F(sun), F(spread), F(targets));
RECORD(ModelPart, F(positions), F(normals), F(uvs), F(colors), F(indices), F(texture_side), F(texture), F(cutoff),
       F(double_sided), F(tinted));
RECORD(ScatterModel, F(parts), F(hull_positions), F(hull_indices));

RECORD(Crater, F(id), F(position), F(location), F(diameter), F(depth), F(age));
RECORD(Boulder, F(id), F(position), F(location), F(diameter), F(height), F(scatter));
RECORD(SiteGrid, F(corner), F(spacing), F(columns), F(rows));
RECORD(MapOptions, F(extent), F(resolution), F(center), F(rocks), F(baseline));
RECORD(SiteMap, F(grid), F(height), F(elevation), F(slope), F(roughness), F(crs), F(geotransform));
RECORD(TerrainOptions, F(resolution), F(rocks), F(min_size));
RECORD(ExportOptions, F(extent), F(center), F(terrain), F(overwrite));
RECORD(TileOptions, F(size), F(radius), F(terrain));
RECORD(Hull, F(id), F(position), F(vertices), F(indices), F(color));
RECORD(Terrain, F(grid), F(heights), F(colors), F(hulls), F(gravity));
RECORD(Tile, F(slot), F(column), F(row), F(terrain));

RECORD(ClientOptions, F(token), F(name), F(authorities), F(cache), F(flies));
RECORD(ClientEvent, F(kind), Field<T, std::string>("data", &T::text, true), F(request), F(status), F(object), F(edit),
       F(removed), F(added), F(objects), F(edits));
RECORD(Abilities, F(speed_limit), F(jump_speed), F(jetpack), F(flying), F(no_clip));
RECORD(ServerOptions, F(database), F(listen), F(public_url), F(allowed_origins), F(certificate), F(key),
       F(accept_new_ground), F(bandwidth), F(no_tls));
RECORD(Request, F(kind), F(account), F(admin), F(player), F(target), F(object), F(flatten), F(brush), F(clearing),
       F(edit), F(motion), F(refusal));
RECORD(RequestResult, F(request), F(status), F(object), F(stroke));
RECORD(PlayerMove, F(player), Field<T, Motion>("start", &T::from), F(to), F(carrier), F(refusal));
RECORD(PlayerEvent, F(kind), F(player), F(name), Field<T, std::string>("data", &T::bytes, true), F(height), F(object),
       F(water));
RECORD(Tick, F(seconds), F(events), F(contacts), F(results));

#undef RECORD
#undef F
#undef BYTES

}  // namespace stillpoint::python
