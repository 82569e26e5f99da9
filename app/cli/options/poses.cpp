#include "cli/options/poses.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/paths.h"
#include "cli/options/point_file.h"
#include "graphics/scene/default_sun.h"

namespace stillpoint::engine::app {
namespace {

constexpr std::size_t max_poses = 1000000;

using OptionalColumn = std::optional<PointList::Column>;

SiteFrame frame_on_ground(const Ground& ground, const Coordinates& where) {
  return {ground.shape(), where, ground.height(ground.shape().site(where))};
}

/// Columns that mean something only together, such as the parts of a quaternion.
struct ColumnGroup {
  /// Fails if the file has only some of the columns.
  ColumnGroup(const PointList& list, const char* group_names, std::vector<OptionalColumn> found)
      : names(group_names), columns(std::move(found)) {
    const auto missing = std::ranges::count(columns, false, &OptionalColumn::has_value);
    if (missing != 0 && missing != std::ssize(columns))
      list.fail(fmt::format("give all of the columns {}, or none", names));
  }

  /// Returns the current row's numbers, or nothing if all are empty.
  std::optional<glm::dvec4> read(PointList& list) const {
    glm::dvec4 values(0.0);
    int given = 0;
    for (int k = 0; k < std::ssize(columns); ++k) {
      const std::optional<double> value = list.number(columns[k]);
      values[k] = value.value_or(0.0);
      given += value ? 1 : 0;
    }
    if (given != 0 && given != std::ssize(columns)) list.fail(fmt::format("give all of {}, or none", names));
    return given == 0 ? std::nullopt : std::optional(values);
  }

  const char* names;
  std::vector<OptionalColumn> columns;
};

/// Turns the rows of a list into cameras.
class PoseReader {
 public:
  PoseReader(const CameraOptions& options, const World& world, const std::optional<SiteFrame>& site, PointList& list)
      : options_(options), world_(world), site_(site), list_(list) {}

  Camera read(const glm::dmat3& object_from_sensor) {
    const Place place = read_place();
    const glm::dmat3 local = body_.ground.shape().body_from_local(place.where);
    // Directions are on the site's axes, or on the east, north and up of the row's own place.
    const glm::dmat3 body_from_row = site_ ? site_->body_from_site : local;
    Viewpoint viewpoint = viewpoint_at(options_, world_, index_, place);
    const std::array targets{&viewpoint.attitude.heading, &viewpoint.attitude.pitch, &viewpoint.attitude.roll};
    bool has_angles = false;
    for (std::size_t k = 0; k < targets.size(); ++k) {
      const std::optional<double> angle = list_.number(angles_[k]);
      has_angles |= angle.has_value();
      *targets[k] = angle.value_or(*targets[k]);
    }
    if (const std::optional<glm::dvec4> parts = quaternion_.read(list_)) {
      if (has_angles) list_.fail("the row has both a quaternion and a heading, a pitch or a roll: keep one of the two");
      if (!(std::abs(glm::length(*parts) - 1.0) < 0.02))
        list_.fail(fmt::format("the quaternion has a length of {:.4g}: give one of length 1", glm::length(*parts)));
      const glm::dmat3 turn = glm::mat3_cast(glm::normalize(glm::dquat(parts->w, parts->x, parts->y, parts->z)));
      viewpoint.attitude =
          attitude_of(glm::transpose(local) * body_from_row * turn * glm::transpose(object_from_sensor));
    } else if (site_) {
      viewpoint.attitude = attitude_of(glm::transpose(local) * body_from_row * local_from_object(viewpoint.attitude));
    }
    viewpoint.fov = list_.number(fov_).value_or(viewpoint.fov);
    if (viewpoint.fov < min_fov || viewpoint.fov > max_fov)
      list_.fail(fmt::format("give a 'fov' from {} to {}", min_fov, max_fov));
    if (is_buried(world_, viewpoint) && !std::exchange(noted_buried_, true))
      options_.command.note(fmt::format("line {} of the poses is on or under the ground: raise it", list_.line()));
    Camera camera = camera_at(options_, world_, viewpoint);
    read_light(body_from_row, camera);
    return camera;
  }

  /// A misspelled column would otherwise leave every reading with the default for it.
  void check_unused_columns() const {
    std::vector<std::string> unused;
    for (std::size_t column = 0; column < list_.header().size(); ++column) {
      const std::string key = ColumnName(list_.header()[column]).key;
      const bool is_position = column == height_.index || list_.is_coordinate(column);
      if (key == "q0" || key == "q1")
        list_.fail("a quaternion's numbered columns could begin or end with w: name them qx, qy, qz and qw");
      if (!is_position && !used_.contains(column)) unused.push_back(list_.header()[column]);
    }
    if (!unused.empty())
      options_.command.note(fmt::format("these columns of the poses are not used: {}", fmt::join(unused, ", ")));
  }

 private:
  Place read_place() {
    if (!site_) return body_.place(list_.coordinates(), list_.altitude(height_), options_.altitude_reference());
    const std::optional<double> up = list_.number(height_);
    if (!up || std::abs(*up) > 1e13) list_.fail("give meters up from the site");
    return body_.place(Position{} +
                       site_->to_body({list_.coordinates().lat, list_.coordinates().lon, up.value_or(0.0)}));
  }

  void read_light(const glm::dmat3& body_from_row, Camera& camera) {
    // One sun over a site is the same for every row.
    if (site_ && camera.sun && !options_.time) {
      if (!site_sun_) site_sun_ = viewpoint_sun_angles(camera.viewpoint);
      camera.sun = body_from_row * local_direction(site_sun_->azimuth, site_sun_->elevation);
    }
    if (options_.sun) return;
    if (const std::optional<double> seconds = list_.number(time_)) {
      if (std::abs(*seconds) > max_seconds) list_.fail(fmt::format("give a 'time' within {} s", max_seconds));
      camera.viewpoint.time = world_time(*seconds);
      camera.sun.reset();
    }
    const std::optional<glm::dvec4> angles = sun_angles_.read(list_);
    const std::optional<glm::dvec4> vector = sun_vector_.read(list_);
    if (angles && vector) list_.fail("the row gives the sun both by angles and as a vector: keep one of the two");
    if (angles && std::abs(angles->y) > 90.0) list_.fail("give a 'sun_elevation' from -90 to 90");
    if (vector && !(glm::length(*vector) > 0.0 && glm::length(*vector) < HUGE_VAL))
      list_.fail("the sun's direction has no length: give a vector toward the sun");
    if (angles) camera.sun = body_from_row * local_direction(angles->x, angles->y);
    if (vector) camera.sun = body_from_row * glm::normalize(glm::dvec3(*vector));
  }

  OptionalColumn column(std::initializer_list<std::string_view> names, Quantity quantity) {
    const OptionalColumn found = list_.find_column(names, quantity);
    if (found) used_.insert(found->index);
    return found;
  }
  OptionalColumn angle(std::initializer_list<std::string_view> names) { return column(names, Quantity::angle); }
  /// Only the direction of these numbers matters, so any unit of length will do.
  OptionalColumn plain(std::initializer_list<std::string_view> names) { return column(names, Quantity::length); }
  PointList::Column up_column() {
    const OptionalColumn found = plain({"up", "z"});
    if (!found) list_.fail("no column is named 'up': with --site, give east, north and up, in meters from the site");
    return found.value_or(PointList::Column{});
  }

  const CameraOptions& options_;
  const World& world_;
  const std::optional<SiteFrame>& site_;
  PointList& list_;
  std::set<std::size_t> used_;
  bool noted_buried_ = false;
  std::size_t index_ = options_.command.body_index(world_);
  const Body& body_ = world_.bodies[index_];
  PointList::Column height_ = site_ ? up_column() : list_.altitude_column();
  std::array<OptionalColumn, 3> angles_{angle({"heading", "yaw", "azimuth"}), angle({"pitch"}), angle({"roll"})};
  OptionalColumn fov_ = angle({"fov"});
  OptionalColumn time_ = column({"time"}, Quantity::time);
  ColumnGroup quaternion_{
      list_,
      "qx, qy, qz and qw",
      {plain({"qx", "quatx"}), plain({"qy", "quaty"}), plain({"qz", "quatz"}), plain({"qw", "quatw"})}};
  ColumnGroup sun_angles_{
      list_, "sun_azimuth and sun_elevation", {angle({"sunazimuth", "sunaz"}), angle({"sunelevation", "sunel"})}};
  ColumnGroup sun_vector_{list_, "sun_x, sun_y and sun_z", {plain({"sunx"}), plain({"suny"}), plain({"sunz"})}};
  std::optional<SunAngles> site_sun_;
};

}  // namespace

std::vector<Camera> PoseOptions::cameras(const CameraOptions& options, const World& world,
                                         const glm::dmat3& object_from_sensor) const {
  if (!file) return {options.resolve(world)};
  options.allow_one_place(file);
  const Ground& ground = options.command.ground_of(world);
  if (site) allow_one({&site, &options.above});
  const std::optional<SiteFrame> frame = site ? std::optional(frame_on_ground(ground, *site)) : std::nullopt;
  // A list for a plane has its positions in meters east and north, as a site does.
  PointFile points(options.command, *file, site ? Shape::plane(2e13) : ground.shape(), site ? nullptr : &options.above,
                   ",up");
  if (site && points.list.has_latitude())
    points.list.fail("with --site, give the columns east, north and up: for lat, lon and alt, leave out --site");
  PoseReader reader(options, world, frame, points.list);
  reader.check_unused_columns();
  std::vector<Camera> cameras;
  while (points.list.next()) {
    if (cameras.size() == max_poses) points.list.fail("one pose too many: the limit is 1,000,000");
    cameras.push_back(reader.read(object_from_sensor));
  }
  if (cameras.empty()) points.list.fail("the file has no poses: add a row under the header");
  return cameras;
}

SiteFrame PoseOptions::site_frame(const World& world, const Camera& first) const {
  const Ground& ground = world.bodies[first.viewpoint.body].ground;
  const Place& place = first.viewpoint.place;
  // A camera may be beside a plane.
  const bool over = ground.shape().contains(ground.shape().locate(place.position).site);
  return frame_on_ground(ground, site.value_or(over ? place.where : Coordinates{}));
}

std::filesystem::path PoseOptions::numbered(const std::filesystem::path& path, std::size_t pose) const {
  if (!file) return path;
  return path.parent_path() /
         path_from_utf8(fmt::format("{}-{:04}{}", utf8(path.stem()), pose, utf8(path.extension())));
}

void PoseOptions::note_leftovers(const Command& command, const std::filesystem::path& path, std::size_t count) const {
  if (std::error_code ignored; file && std::filesystem::exists(numbered(path, count), ignored))
    command.note(fmt::format("the files from {} on are left from an earlier run", utf8(numbered(path, count))));
}

}  // namespace stillpoint::engine::app
