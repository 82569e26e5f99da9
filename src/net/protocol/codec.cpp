#include "net/protocol/codec.h"

#include <charconv>

#include <fmt/format.h>

#include "base/checks.h"
#include "base/errors.h"
#include "base/text_input.h"
#include "net/protocol/numbers.h"
#include "net/protocol/object_details.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::protocol {
namespace {

constexpr int cell_bits = 26;

void encode(const Position& position, wire::Point& message) {
  for (const std::int64_t units : {position.x, position.y, position.z}) {
    message.add_cell(units >> cell_bits);
    message.add_offset(static_cast<std::uint32_t>(units & ((1 << cell_bits) - 1)));
  }
}

Position decode(const wire::Point& message) {
  if (message.cell_size() != 3 || message.offset_size() != 3)
    throw Error("a position needs three cells and three offsets");
  const auto units = [&](int axis) {
    constexpr std::int64_t cells = std::int64_t{1} << (63 - cell_bits);
    if (message.cell(axis) <= -cells || message.cell(axis) >= cells || message.offset(axis) >> cell_bits != 0)
      throw Error("a position is out of reach, or outside its cell");
    return message.cell(axis) * (1 << cell_bits) + message.offset(axis);
  };
  return {units(0), units(1), units(2)};
}

void encode(const Grading& grading, wire::Grading& message) {
  message.set_radius(grading.radius);
  message.set_falloff(grading.falloff);
  if (grading.surface) message.set_surface(static_cast<std::uint32_t>(*grading.surface));
  if (grading.color) write_vector(*grading.color, message.mutable_color());
}

Grading decode(const wire::Grading& message) {
  Grading grading{.radius = message.radius(), .falloff = message.falloff(), .color = read_color(message.color())};
  check_range("the surface", message.surface(), 0, max_materials - 1);
  if (message.has_surface()) grading.surface = static_cast<SurfaceType>(message.surface());
  return grading;
}

const Ground& ground_of(const World& world, std::uint32_t body) {
  check_range("the body's number", body, 0.0, static_cast<double>(world.bodies.size() - 1));
  return world.bodies[body].ground;
}

}  // namespace

Pose pose_of(const World& world, const Viewpoint& viewpoint) {
  const glm::dmat3 axes = world.bodies[viewpoint.body].ground.shape().body_from_local(viewpoint.place.where);
  return {{static_cast<int>(viewpoint.body), true},
          {viewpoint.place.position, glm::quat_cast(axes * local_from_object(viewpoint.attitude))}};
}

glm::dquat upright(const World& world, const Pose& pose) {
  if (!pose.frame.spinning) return pose.motion.rotation;
  const Shape& shape = world.bodies[pose.frame.body].ground.shape();
  const glm::dquat& rotation = pose.motion.rotation;
  return rotation_between(rotation * glm::dvec3(0.0, 0.0, 1.0), shape.up(shape.locate(pose.motion.position).site)) *
         rotation;
}

void parse(std::string_view bytes, google::protobuf::MessageLite& message) {
#if GOOGLE_PROTOBUF_VERSION < 4000000
  const google::protobuf::LogSilencer quiet;
#endif
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    throw_error("the bytes are no {}", message.GetTypeName());
}

std::string valid_text(std::string_view text) {
  std::string valid(text);
  for (std::size_t at = 0; at < valid.size();) {
    const std::size_t length = utf8_length(text.substr(at));
    if (length == 0) valid[at] = '?';
    at += std::max<std::size_t>(length, 1);
  }
  return valid;
}

ObjectId decode_id(std::string_view text) {
  ObjectId id;
  if (net::is_hexadecimal(text, 32)) {
    const char* const digits = &text.front();
    std::from_chars(digits, digits + 16, id.issuer, 16);
    std::from_chars(digits + 16, digits + 32, id.serial, 16);
  }
  if (!id || id.issuer < ObjectId::first_issuer || id.serial >> 62 != 0)
    throw NotFound("there is no such object: an id has 32 hexadecimal digits");
  return id;
}

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

void encode(const Pose& pose, wire::Pose& message) {
  const Motion& motion = pose.motion;
  message.set_body(pose.frame.body);
  message.set_non_rotating(!pose.frame.spinning);
  encode(motion.position, *message.mutable_position());
  write_vector(glm::dvec4(motion.rotation.x, motion.rotation.y, motion.rotation.z, motion.rotation.w),
               message.mutable_rotation());
  if (motion.velocity != glm::dvec3(0.0)) write_vector(motion.velocity, message.mutable_velocity());
  if (motion.spin != glm::dvec3(0.0)) write_vector(motion.spin, message.mutable_spin());
}

Pose decode(const wire::Pose& message) {
  const glm::dvec4 parts = read_vector<4>(message.rotation(), "the rotation", {0.0, 0.0, 0.0, 1.0});
  Pose pose{{message.body(), !message.non_rotating() && message.body() != Frame::no_body},
            {decode(message.position()),
             {parts.w, parts.x, parts.y, parts.z},
             read_vector<3>(message.velocity(), "the velocity"),
             read_vector<3>(message.spin(), "the spin")}};
  check_motion(pose.motion, Mobility::dynamic);
  return pose;
}

void apply_move(std::span<const std::int32_t, move_numbers> numbers, Position& position, glm::dquat& rotation) {
  position =
      placed_at(position, {numbers[1] * units_per_step, numbers[2] * units_per_step, numbers[3] * units_per_step});
  rotation += glm::dquat(numbers[7], numbers[4], numbers[5], numbers[6]) / rotation_steps;
}

void encode(const Object& object, const std::string& model, wire::Thing& message) {
  static const Object defaults;
  if (object.id) message.set_id(text_of(object.id));
  encode({object.frame, object.motion}, *message.mutable_pose());
  if (!object.name.empty()) message.set_name(valid_text(object.name));
  if (!object.data.empty()) message.set_data(object.data);
  if (object.tag != 0) message.set_tag(object.tag);
  if (object.shape.form <= Form::capsule) message.set_form(static_cast<wire::Thing::Form>(object.shape.form));
  encode_details(object, message);
  if (object.shape.form == Form::box) write_vector(object.shape.size, message.mutable_size());
  message.set_mobility(static_cast<wire::Thing::Mobility>(object.mobility));
  const ContactMaterial& material = object.material;
  const WalkerSettings& walker = object.walker_settings;
  if (object.shape.radius != defaults.shape.radius) message.set_radius(object.shape.radius);
  if (object.shape.height != defaults.shape.height) message.set_height(object.shape.height);
  if (object.mass != defaults.mass) message.set_mass(object.mass);
  if (object.appearance.scale != defaults.appearance.scale) message.set_scale(object.appearance.scale);
  if (material.friction != defaults.material.friction) message.set_friction(material.friction);
  if (material.restitution != defaults.material.restitution) message.set_restitution(material.restitution);
  if (material.rolling_resistance != defaults.material.rolling_resistance)
    message.set_rolling_resistance(material.rolling_resistance);
  if (walker.max_slope != defaults.walker_settings.max_slope) message.set_max_slope(walker.max_slope);
  if (walker.step_height != defaults.walker_settings.step_height) message.set_step_height(walker.step_height);
  if (walker.acceleration != defaults.walker_settings.acceleration) message.set_acceleration(walker.acceleration);
  if (!model.empty()) message.set_model(valid_text(model));
  if (object.appearance.origin != glm::dvec3(0.0))
    write_vector(object.appearance.origin, message.mutable_model_origin());
  if (object.appearance.color) write_vector(*object.appearance.color, message.mutable_color());
  message.set_owner(valid_text(object.network.owner));
  message.set_player(object.network.player);
  if (const glm::dvec4 control(object.control.velocity, object.control.turn); control != glm::dvec4(0.0))
    write_vector(control, message.mutable_control());
  if (object.thrust.force == glm::dvec3(0.0) && object.thrust.torque == glm::dvec3(0.0)) return;
  write_vector(object.thrust.force, message.mutable_thrust());
  write_vector(glm::dvec4(object.thrust.torque, object.thrust.own_axes), message.mutable_thrust());
}

void apply_fields(Object& object, const wire::Thing& message) {
  if (message.has_pose()) {
    const Pose pose = decode(message.pose());
    object.frame = pose.frame;
    object.motion = pose.motion;
  }
  if (message.has_name()) object.name = message.name();
  if (message.has_data()) object.data = message.data();
  if (message.has_secret()) object.secret = message.secret();
  if (message.has_tag()) object.tag = message.tag();
  if (!wire::Thing::Form_IsValid(message.form()) || !wire::Thing::Mobility_IsValid(message.mobility()))
    throw Error("the form or the mobility is none of its named values");
  if (message.has_form()) {
    object.shape.form = static_cast<Form>(message.form());
    object.shape.geometry = nullptr;
  }
  // A size makes a model's mesh the box that a client which does not know `collider` takes it for.
  if (object.shape.form == Form::mesh && !object.shape.geometry && !message.size().empty())
    object.shape.form = Form::box;
  const bool has_size = object.shape.form == Form::box || object.shape.form == Form::mesh;
  if (message.has_mobility()) object.mobility = static_cast<Mobility>(message.mobility());
  object.shape.size = read_vector<3>(message.size(), "the size", has_size ? object.shape.size : Object().shape.size);
  if (message.has_radius()) object.shape.radius = message.radius();
  if (message.has_height()) object.shape.height = message.height();
  apply_details(object, message);
  if (message.has_mass()) object.mass = message.mass();
  if (message.has_scale()) object.appearance.scale = message.scale();
  if (message.has_friction()) object.material.friction = message.friction();
  if (message.has_restitution()) object.material.restitution = message.restitution();
  if (message.has_rolling_resistance()) object.material.rolling_resistance = message.rolling_resistance();
  if (message.has_max_slope()) object.walker_settings.max_slope = message.max_slope();
  if (message.has_step_height()) object.walker_settings.step_height = message.step_height();
  if (message.has_acceleration()) object.walker_settings.acceleration = message.acceleration();
  ObjectAppearance& look = object.appearance;
  if (message.has_model()) look = {.path = message.model(), .scale = look.scale, .color = look.color};
  check_range("the scale", look.scale, 1e-6, 1e6);
  look.origin = read_vector<3>(message.model_origin(), "the model's origin", look.origin);
  check_length("the model's origin", look.origin, ColliderShape::max_size);
  if (message.color_size() > 0) look.color = read_color(message.color());
}

Control decode_control(const wire::Thing& message) {
  const glm::dvec4 control = read_vector<4>(message.control(), "the control");
  return {check_length("the control", control, Object::max_speed), check_range("the turn", control.w, -1e4, 1e4)};
}

Object decode(const wire::Thing& message) {
  Object object{.id = decode_id(message.id()),
                .network = {.owner = message.owner(), .player = message.player()},
                .stands = message.player()};
  apply_fields(object, message);
  object.control = decode_control(message);
  apply_assembly(object, message);
  if (const Numbers<double>& thrust = message.thrust(); thrust.size() == 7) {
    for (const double part : thrust) check_range("a part of the thrust", part, -1e24, 1e24);
    object.thrust = {{thrust[0], thrust[1], thrust[2]}, {thrust[3], thrust[4], thrust[5]}, thrust[6] != 0.0};
  }
  return object;
}

void encode(const NewEdit& edit, wire::Request& message) {
  const auto place = [&](const Coordinates& where, auto& own) {
    own.set_lat(where.lat);
    own.set_lon(where.lon);
    return &own;
  };
  const auto body = static_cast<std::uint32_t>(edit.body);
  if (const auto* const flatten = std::get_if<Flatten>(&edit.request)) {
    wire::Flatten& own = *message.mutable_flatten();
    own.set_body(body);
    encode(flatten->grading, *own.mutable_grading());
    for (const Flatten::Point& point : flatten->path) {
      wire::Flatten::Stop* const stop = place(point.where, *own.add_path());
      if (point.height) stop->set_height(*point.height);
    }
  } else if (const auto* const brush = std::get_if<Brush>(&edit.request)) {
    wire::Brush& own = *place(brush->where, *message.mutable_brush());
    own.set_body(body);
    encode(brush->grading, *own.mutable_grading());
    own.set_amount(brush->amount);
    own.set_smooth(brush->smooth);
  } else {
    const auto& clearing = std::get<Clearing>(edit.request);
    wire::Clearing& own = *place(clearing.where, *message.mutable_clear());
    own.set_body(body);
    own.set_radius(clearing.grading.radius);
    own.set_instance(clearing.instance);
  }
}

NewEdit decode_edit(const wire::Request& message, const World& world) {
  const wire::Brush& brush = message.brush();
  const wire::Clearing& clearing = message.clear();
  const std::uint32_t body = message.has_brush()   ? brush.body()
                             : message.has_clear() ? clearing.body()
                                                   : message.flatten().body();
  const Shape& shape = ground_of(world, body).shape();
  if (message.has_brush())
    return {body, Brush{{brush.lat(), brush.lon()}, decode(brush.grading()), brush.amount(), brush.smooth()}};
  if (message.has_clear())
    return {body, Clearing{{clearing.lat(), clearing.lon()}, {.radius = clearing.radius()}, clearing.instance()}};
  Flatten flatten{.grading = decode(message.flatten().grading())};
  for (const wire::Flatten::Stop& stop : message.flatten().path())
    flatten.path.push_back({{stop.lat(), stop.lon()}, stop.has_height() ? std::optional(stop.height()) : std::nullopt});
  checked_sites(shape, flatten);
  return {body, std::move(flatten)};
}

void encode(const Stroke& stroke, wire::Volumes& message) {
  message.mutable_removed()->Add(stroke.removed.begin(), stroke.removed.end());
  message.mutable_added()->Add(stroke.added.begin(), stroke.added.end());
}

Stroke decode(const wire::Volumes& message) {
  return {0, {message.removed().begin(), message.removed().end()}, {message.added().begin(), message.added().end()}};
}

void encode(const World::BodyEdit& edit, wire::Edit& message) {
  message.set_id(edit.edit->grading.sequence);
  message.set_body(static_cast<std::uint32_t>(edit.body));
  message.set_owner(valid_text(edit.owner));
  encode(edit.edit->grading, *message.mutable_grading());
  if (edit.edit->kind == EditKind::brush) {
    wire::Edit::Stroke& stroke = *message.mutable_stroke();
    stroke.set_amount(edit.edit->amount);
    stroke.set_smooth(edit.edit->smooth);
    stroke.mutable_smoothing()->Add(edit.edit->smoothing.begin(), edit.edit->smoothing.end());
    return encode(edit.edit->nodes.front().center, *stroke.mutable_center());
  }
  if (edit.edit->kind == EditKind::clearing) {
    message.mutable_cleared()->set_instance(edit.edit->instance);
    return encode(edit.edit->nodes.front().center, *message.mutable_cleared()->mutable_center());
  }
  for (const Edit::Node& node : edit.edit->nodes) {
    wire::Edit::Node& own = *message.add_nodes();
    encode(node.center, *own.mutable_center());
    own.set_height(node.height);
  }
}

World::BodyEdit decode(const wire::Edit& message, const World& world) {
  const Ground& ground = ground_of(world, message.body());
  Edit edit(EditKind::flatten, {}, decode(message.grading()));
  edit.grading.sequence = message.id();
  if (message.has_stroke()) {
    const wire::Edit::Stroke& stroke = message.stroke();
    edit.kind = EditKind::brush;
    edit.nodes = {{decode(stroke.center())}};
    edit.amount = stroke.amount();
    edit.smooth = stroke.smooth();
    edit.smoothing.assign(stroke.smoothing().begin(), stroke.smoothing().end());
  } else if (message.has_cleared()) {
    edit.kind = EditKind::clearing;
    edit.nodes = {{decode(message.cleared().center())}};
    edit.instance = message.cleared().instance();
  } else {
    edit.nodes.clear();
    for (const wire::Edit::Node& node : message.nodes()) edit.nodes.push_back({decode(node.center()), node.height()});
  }
  return {message.body(), ground.accept_again(std::move(edit)), message.owner()};
}

}  // namespace stillpoint::engine::protocol
