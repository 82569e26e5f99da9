// `World::checkpoint` and `World::restore`. A checkpoint is the world file's text, followed by what has changed since
// the file was read. Its fields are little-endian, in the order of `transfer`, and a hash of them comes last.

#include "api/world/state.h"
#include "base/checks.h"
#include "base/errors.h"
#include "base/little_endian.h"
#include "base/random.h"
#include "world/file/world_file.h"
#include "world/scene/fields.h"

namespace stillpoint {
namespace {

constexpr std::string_view checkpoint_mark = "Stillpoint checkpoint";
constexpr std::uint32_t checkpoint_format = 1;

struct SavedEdit {
  std::uint64_t body = 0;
  engine::Edit edit{EditKind::flatten, {}, {}};
  std::string owner{};
};

struct SavedObject {
  engine::Object object;
  std::optional<engine::physics::RigidBody::KinematicTarget> target;
};

struct Checkpoint {
  WorldState::Source source;
  std::uint64_t ground_hash = 0;
  std::int64_t microseconds = 0;
  std::uint64_t last_edit = 0;
  engine::ObjectId last_id;
  std::vector<SavedEdit> edits;
  std::vector<SavedObject> objects;
  std::vector<LoadedRow> loaded_rows;
};

/// Writes values to bytes or reads them back, so that one list of fields serves both ways.
template <bool Reads>
class Archive {
 public:
  explicit Archive(std::string_view input = {}) : reader_(input) {}

  template <class... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

  std::string bytes;

 private:
  template <class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  void transfer(T& value) {
    using Number = std::conditional_t<std::is_enum_v<T> || std::is_same_v<T, bool>, std::uint8_t, T>;
    if constexpr (Reads) {
      value = static_cast<T>(reader_.next<Number>());
    } else {
      engine::put(bytes, static_cast<Number>(value));
    }
  }
  template <class List>
    requires requires(List list) { list.emplace_back(); }
  void transfer(List& list) {
    std::uint64_t size = list.size();
    transfer(size);
    for (std::uint64_t k = 0; k < size; ++k) transfer(Reads ? list.emplace_back() : list[k]);
  }
  void transfer(std::string& text) {
    std::uint64_t size = text.size();
    transfer(size);
    Reads ? text = reader_.take(size) : bytes += text;
  }
  template <class T>
  void transfer(std::optional<T>& value) {
    bool present = value.has_value();
    transfer(present);
    if (present) transfer(value ? *value : value.emplace());
  }
  template <class T>
  void transfer(glm::vec<3, T>& vector) {
    (*this)(vector.x, vector.y, vector.z);
  }
  void transfer(glm::dquat& rotation) { (*this)(rotation.x, rotation.y, rotation.z, rotation.w); }
  void transfer(engine::Position& position) { (*this)(position.x, position.y, position.z); }
  void transfer(engine::ObjectId& id) { (*this)(id.issuer, id.serial); }
  void transfer(engine::Edit::Node& node) { (*this)(node.center, node.height); }
  void transfer(engine::physics::RigidBody::KinematicTarget& target) {
    (*this)(target.position, target.rotation, target.seconds);
  }
  void transfer(SavedEdit& saved) {
    engine::Edit& edit = saved.edit;
    engine::Grading& grading = edit.grading;
    if (Reads) edit.nodes.clear();
    (*this)(saved.body, grading.sequence, grading.radius, grading.falloff, grading.surface, grading.color, edit.nodes);
    (*this)(edit.kind, edit.amount, edit.smooth, edit.smoothing, edit.instance, saved.owner);
  }
  void transfer(LoadedRow& row) { (*this)(row.table, row.key, row.value); }
  void transfer(Vec3& vector) { (*this)(vector.x, vector.y, vector.z); }
  void transfer(std::array<float, 3>& color) { (*this)(color[0], color[1], color[2]); }
  template <class Record>
    requires requires { engine::Fields<Record>::name; }
  void transfer(Record& record) {
    engine::Fields<Record>::each(
        [this](std::string_view /*name*/, engine::Range /*limits*/, auto& field) { transfer(field); }, record);
  }
  void transfer(WheelState& wheel) { (*this)(wheel.position, wheel.steer, wheel.angle, wheel.load, wheel.slip); }
  void transfer(engine::Joint& joint) {
    (*this)(joint.number, joint.first, joint.settings, joint.settings.name, joint.first_from_second, joint.position);
  }
  void transfer(Part& part) {
    (*this)(part.position, part.attitude.heading, part.attitude.pitch, part.attitude.roll, part.form, part.radius,
            part.height, part.size, part.points, part.mass, part.fuel, part.name, part.color);
  }
  void transfer(engine::ColliderShape& shape) {
    engine::Geometry own;
    if (shape.geometry)
      std::tie(own.points, own.triangles, own.parts) =
          std::tie(shape.geometry->points, shape.geometry->triangles, shape.geometry->parts);
    (*this)(shape.form, shape.radius, shape.height, shape.size, own.points, own.triangles, own.parts);
    if (!Reads) return;
    if (shape.form == Form::hull) shape = engine::ColliderShape::hull(own.points);
    if (shape.form == Form::mesh && !own.points.empty()) shape = engine::ColliderShape::mesh(own.points, own.triangles);
    if (shape.form == Form::compound) shape = engine::ColliderShape::compound(own.parts);
  }
  void transfer(std::shared_ptr<const engine::Vehicle>& vehicle) {
    engine::Vehicle own = vehicle ? *vehicle : engine::Vehicle();
    (*this)(own.wheels, own.wings, own.engines, own.torque);
    if (Reads && !own.empty()) vehicle = std::make_shared<engine::Vehicle>(std::move(own));
  }
  void transfer(SavedObject& saved) {
    engine::Object& object = saved.object;
    engine::Motion& motion = object.motion;
    (*this)(object.id, object.name, object.data, object.secret, object.tag, object.stands, object.mobility, object.mass,
            object.network.owner);
    (*this)(object.frame.body, object.frame.spinning, motion.position, motion.rotation, motion.velocity, motion.spin);
    (*this)(object.shape, object.center_of_mass, object.drag, object.filter.layer, object.filter.collides_with,
            object.filter.trigger);
    (*this)(object.parent.id, object.parent.position, object.parent.rotation, object.interior, object.gravity);
    (*this)(object.vehicle, object.fuel, object.wheels, object.joints, object.walker_settings.jetpack, object.lights);
    engine::Control& control = object.control;
    (*this)(control.jet, control.throttle, control.brake, control.steer, control.pitch, control.roll);
    (*this)(object.material.friction, object.material.restitution, object.material.rolling_resistance);
    (*this)(object.walker_settings.max_slope, object.walker_settings.step_height, object.walker_settings.acceleration);
    (*this)(object.control.velocity, object.control.turn, object.control.jump);
    (*this)(object.thrust.force, object.thrust.torque, object.thrust.own_axes, saved.target);
    (*this)(object.appearance.path, object.appearance.scale, object.appearance.origin, object.appearance.color);
  }
  void transfer(Checkpoint& all) {
    (*this)(all.source.name, all.source.text, all.source.step_rate, all.ground_hash, all.microseconds, all.last_edit,
            all.last_id, all.edits, all.objects, all.loaded_rows);
  }

  engine::ByteReader reader_;
};

Checkpoint decode_checkpoint(std::string_view bytes) {
  constexpr std::size_t head = checkpoint_mark.size() + sizeof(checkpoint_format);
  constexpr std::size_t tail = sizeof(std::uint64_t);
  if (!bytes.starts_with(checkpoint_mark) || bytes.size() < head + tail)
    throw Error("the bytes are no checkpoint of a world: give what `checkpoint` returned");
  const auto format = engine::ByteReader(bytes.substr(checkpoint_mark.size())).next<std::uint32_t>();
  if (format > checkpoint_format)
    engine::throw_error("the checkpoint is of format {}, and this library reads up to format {}: update Stillpoint",
                        format, checkpoint_format);
  const std::string_view fields = bytes.substr(head, bytes.size() - head - tail);
  if (engine::Hasher().add_text(fields).value() !=
      engine::ByteReader(bytes.substr(bytes.size() - tail)).next<std::uint64_t>())
    throw Error("the checkpoint is damaged or cut short: copy it again");
  Checkpoint checkpoint;
  Archive<true> archive(fields);
  archive(checkpoint);
  return checkpoint;
}

void restore_edits(const Checkpoint& checkpoint, engine::World& world) {
  std::map<std::uint64_t, engine::World::BodyEdit> undone = world.edits;
  for (const SavedEdit& edit : checkpoint.edits) {
    if (undone.erase(edit.edit.grading.sequence) > 0) continue;
    const std::size_t body = engine::check_body(static_cast<int>(edit.body), world.bodies.size());
    world.restore({body, world.bodies[body].ground.accept_again(edit.edit), edit.owner});
  }
  for (const auto& [number, edit] : undone) world.undo(number);
  world.last_edit = checkpoint.last_edit;
}

void restore_objects(const Checkpoint& checkpoint, engine::World& world) {
  world.objects = {};
  for (const SavedObject& saved : checkpoint.objects) {
    engine::Object object = saved.object;
    engine::ObjectAppearance& look = object.appearance;
    if (!look.path.empty()) look.model = world.models.appearance_of(look.path, look.scale).model;
    engine::check_object(object, world.bodies.size());
    // The check normalizes the rotation again, which may change its last bit.
    object.motion = saved.object.motion;
    world.objects.add(std::move(object));
  }
  world.objects.continue_from(checkpoint.last_id);
  world.clear_scatter_under_objects();
}

}  // namespace

std::string World::checkpoint() const {
  if (!state_->source) throw Error("the world of a client or a server has no checkpoint: the server saves it");
  Checkpoint checkpoint{*state_->source};
  auto lock = state_->read();
  const engine::World& world = state_->world;
  checkpoint.ground_hash = world.ground_hash();
  checkpoint.microseconds = world.time.count();
  checkpoint.last_edit = world.last_edit;
  checkpoint.last_id = world.objects.last_id();
  for (const auto& [number, edit] : world.edits) checkpoint.edits.push_back({edit.body, *edit.edit, edit.owner});
  for (const auto& [id, object] : world.objects.all())
    checkpoint.objects.push_back({object, state_->simulation.target_of(id)});
  lock.unlock();
  checkpoint.loaded_rows = list_rows(state_->loaded_rows.get());

  Archive<false> archive;
  archive(checkpoint);
  std::string bytes(checkpoint_mark);
  engine::put(bytes, checkpoint_format);
  bytes += archive.bytes;
  engine::put(bytes, engine::Hasher().add_text(archive.bytes).value());
  return bytes;
}

World World::restore(std::string_view bytes, const WorldOptions& options) {
  const Checkpoint checkpoint = decode_checkpoint(bytes);
  engine::World world = read_source(checkpoint.source.text, checkpoint.source.name, options);
  std::vector<engine::Body> bodies = world.bodies;
  world.time = engine::WorldTime(checkpoint.microseconds);
  restore_edits(checkpoint, world);
  if (world.ground_hash() != checkpoint.ground_hash)
    engine::throw_error("the files of the ground of '{}' have changed since the checkpoint: put the same files back",
                        checkpoint.source.name);
  auto loaded_rows = adopt_rows(checkpoint.loaded_rows, world);
  restore_objects(checkpoint, world);
  const World restored =
      world_from(std::move(world), std::move(bodies), checkpoint.source, checkpoint.source.name, options);
  restored.state_->loaded_rows = std::move(loaded_rows);
  for (const auto& [object, target] : checkpoint.objects) {
    if (target)
      restored.state_->simulation.move_to(object.id, target->position, target->rotation,
                                          std::max(target->seconds, 0.0));
  }
  return restored;
}

}  // namespace stillpoint
