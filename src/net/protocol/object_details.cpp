#include "net/protocol/object_details.h"

#include "net/protocol/numbers.h"
#include "world/scene/field_numbers.h"

namespace stillpoint::engine::protocol {
namespace {

Form form_of(std::uint32_t number) {
  if (number > static_cast<std::uint32_t>(Form::compound) || number == static_cast<std::uint32_t>(Form::automatic))
    throw Error("the form is none of its named values");
  return static_cast<Form>(number);
}

std::vector<glm::dvec3> read_points(const Numbers<double>& numbers) {
  if (numbers.size() % 3 != 0) throw Error("a list of points needs three numbers for each");
  std::vector<glm::dvec3> points;
  for (int k = 0; k < numbers.size(); k += 3) points.emplace_back(numbers[k], numbers[k + 1], numbers[k + 2]);
  return points;
}

void write_rotation(const glm::dquat& rotation, Numbers<double>* numbers) {
  write_vector(glm::dvec4(rotation.x, rotation.y, rotation.z, rotation.w), numbers);
}

glm::dquat read_rotation(const Numbers<double>& numbers) {
  const glm::dvec4 parts = read_vector<4>(numbers, "the rotation", {0.0, 0.0, 0.0, 1.0});
  return {parts.w, parts.x, parts.y, parts.z};
}

void encode_part(const Part& part, wire::Collider::Part& message) {
  message.set_form(static_cast<std::uint32_t>(part.form));
  message.set_radius(part.radius);
  message.set_height(part.height);
  write_vector(vector_of(part.size), message.mutable_size());
  for (const Vec3& point : part.points) write_vector(vector_of(point), message.mutable_points());
  write_vector(vector_of(part.position), message.mutable_position());
  write_vector(glm::dvec3(part.attitude.heading, part.attitude.pitch, part.attitude.roll), message.mutable_attitude());
  message.set_mass(part.mass);
  message.set_fuel(part.fuel);
  message.set_name(valid_text(part.name));
  if (part.color) message.mutable_color()->Add(part.color->begin(), part.color->end());
}

Part decode_part(const wire::Collider::Part& message) {
  const glm::dvec3 angles = read_vector<3>(message.attitude(), "the attitude");
  Part part{.position = vec3_of(read_vector<3>(message.position(), "the position")),
            .attitude = {angles.x, angles.y, angles.z},
            .form = form_of(message.form()),
            .radius = message.radius(),
            .height = message.height(),
            .size = vec3_of(read_vector<3>(message.size(), "the size", glm::dvec3(1.0))),
            .mass = message.mass(),
            .fuel = message.fuel(),
            .name = message.name()};
  for (const glm::dvec3& point : read_points(message.points())) part.points.push_back(vec3_of(point));
  if (const auto color = read_color(message.color())) part.color = {color->r, color->g, color->b};
  return part;
}

void encode_collider(const ColliderShape& shape, wire::Thing& message) {
  // A client that does not know `collider` takes the shape for a box around it.
  const Aabb<glm::dvec3> bounds = shape.bounds();
  message.set_form(wire::Thing::BOX);
  write_vector(glm::clamp(2.0 * glm::max(-bounds.low, bounds.high), ColliderShape::min_size, ColliderShape::max_size),
               message.mutable_size());
  wire::Collider& collider = *message.mutable_collider();
  collider.set_form(static_cast<std::uint32_t>(shape.form));
  if (!shape.geometry) return;
  for (const glm::dvec3& point : shape.geometry->points) write_vector(point, collider.mutable_points());
  collider.mutable_triangles()->Add(shape.geometry->triangles.begin(), shape.geometry->triangles.end());
  for (const Part& part : shape.geometry->parts) encode_part(part, *collider.add_parts());
}

ColliderShape decode_collider(const wire::Collider& message, const ColliderShape& simple) {
  const Form form = form_of(message.form());
  if (form == Form::compound) {
    std::vector<Part> parts;
    for (const wire::Collider::Part& part : message.parts()) parts.push_back(decode_part(part));
    return ColliderShape::compound(std::move(parts));
  }
  if (form == Form::hull && !message.points().empty()) return ColliderShape::hull(read_points(message.points()));
  if (form == Form::mesh && !message.points().empty())
    return ColliderShape::mesh(read_points(message.points()), {message.triangles().begin(), message.triangles().end()});
  return {form, simple.radius, simple.height,
          form == Form::mesh || form == Form::box ? simple.size : ColliderShape().size};
}

template <class Record>
void write_record(const Record& record, wire::Assembly::Record& message) {
  for (const double number : numbers_of(record)) message.add_fields(number);
}

template <class Record>
Record read_record(const wire::Assembly::Record& message) {
  return from_numbers<Record>({message.fields().data(), static_cast<std::size_t>(message.fields_size())});
}

wire::Assembly assembly_of(const Object& object) {
  wire::Assembly message;
  if (object.parent.id) {
    message.set_parent(text_of(object.parent.id));
    write_vector(object.parent.position, message.mutable_position());
    write_rotation(object.parent.rotation, message.mutable_rotation());
  }
  message.set_interior(object.interior);
  message.set_gravity(object.gravity);
  message.set_jetpack(object.walker_settings.jetpack);
  message.set_fuel(object.fuel);
  if (const Vehicle* const vehicle = object.vehicle.get()) {
    for (const Wheel& wheel : vehicle->wheels) write_record(wheel, *message.add_wheels());
    for (const Wing& wing : vehicle->wings) write_record(wing, *message.add_wings());
    for (const Engine& engine : vehicle->engines) write_record(engine, *message.add_engines());
    message.set_torque(vehicle->torque);
  }
  const Control& control = object.control;
  if (control != Control{control.velocity, control.turn, control.jump}) {
    write_vector(control.jet, message.mutable_inputs());
    for (const double input : {control.throttle, control.brake, control.steer, control.pitch, control.roll})
      message.add_inputs(input);
  }
  for (const Joint& joint : object.joints) {
    wire::Assembly::Joint& own = *message.add_joints();
    own.set_number(joint.number);
    own.set_first(text_of(joint.first));
    own.set_name(valid_text(joint.settings.name));
    write_record(joint.settings, *own.mutable_settings());
    write_rotation(joint.first_from_second, own.mutable_rotation());
    own.set_position(joint.position);
  }
  return message;
}

}  // namespace

void encode_details(const Object& object, wire::Thing& message) {
  if (object.shape.form > Form::capsule) encode_collider(object.shape, message);
  if (object.filter != CollisionFilter() || object.drag || object.center_of_mass) {
    wire::Interaction& interaction = *message.mutable_interaction();
    interaction.set_layer(object.filter.layer);
    interaction.set_ignores(~object.filter.collides_with);
    interaction.set_trigger(object.filter.trigger);
    if (object.drag) interaction.set_drag(*object.drag);
    if (object.center_of_mass) write_vector(*object.center_of_mass, interaction.mutable_center_of_mass());
  }
  for (const Light& light : object.lights) write_record(light, *message.mutable_lights()->add_lights());
  if (wire::Assembly assembly = assembly_of(object); assembly.ByteSizeLong() > 0)
    *message.mutable_assembly() = std::move(assembly);
}

void apply_details(Object& object, const wire::Thing& message) {
  if (message.has_collider()) object.shape = decode_collider(message.collider(), object.shape);
  if (message.has_lights()) object.lights.clear();
  for (const auto& light : message.lights().lights()) object.lights.push_back(read_record<Light>(light));
  if (!message.has_interaction()) return;
  const wire::Interaction& interaction = message.interaction();
  object.filter = {static_cast<int>(check_range("the layer", interaction.layer(), 0, 31)), ~interaction.ignores(),
                   interaction.trigger()};
  object.drag = interaction.has_drag() ? std::optional(interaction.drag()) : std::nullopt;
  object.center_of_mass.reset();
  if (!interaction.center_of_mass().empty())
    object.center_of_mass = read_vector<3>(interaction.center_of_mass(), "the center of mass");
}

void apply_assembly(Object& object, const wire::Thing& message) {
  if (!message.has_assembly()) return;
  const wire::Assembly& assembly = message.assembly();
  object.parent = {assembly.parent().empty() ? ObjectId{} : decode_id(assembly.parent()),
                   read_vector<3>(assembly.position(), "the position on the parent"),
                   read_rotation(assembly.rotation())};
  object.interior = assembly.interior();
  object.gravity = assembly.gravity();
  object.walker_settings.jetpack = assembly.jetpack();
  object.fuel = assembly.fuel();
  Vehicle vehicle{.torque = assembly.torque()};
  for (const auto& wheel : assembly.wheels()) vehicle.wheels.push_back(read_record<Wheel>(wheel));
  for (const auto& wing : assembly.wings()) vehicle.wings.push_back(read_record<Wing>(wing));
  for (const auto& engine : assembly.engines()) vehicle.engines.push_back(read_record<Engine>(engine));
  object.vehicle = vehicle.empty() ? nullptr : std::make_shared<Vehicle>(std::move(vehicle));
  if (const Numbers<double>& inputs = assembly.inputs(); inputs.size() == 8) {
    const Control& control = object.control;
    object.control = {control.velocity, control.turn, control.jump, {inputs[0], inputs[1], inputs[2]},
                      inputs[3],        inputs[4],    inputs[5],    inputs[6],
                      inputs[7]};
    check_control(object.control);
  }
  object.joints.clear();
  for (const wire::Assembly::Joint& own : assembly.joints()) {
    Joint& joint = object.joints.emplace_back(Joint{own.number(), decode_id(own.first()),
                                                    read_record<stillpoint::Joint>(own.settings()),
                                                    read_rotation(own.rotation()), own.position()});
    joint.settings.name = own.name();
  }
}

}  // namespace stillpoint::engine::protocol
