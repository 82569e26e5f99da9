#pragma once

#include "stillpoint/types.h"

// The wheels, wings and engines that make a dynamic object a vehicle. Positions and directions are on the object's own
// axes: x right, y forward and z up. `Control` has the inputs that they respond to. See docs/vehicles.md.
namespace stillpoint {

/// A wheel on a suspension that moves along the object's z axis.
struct Wheel {
  Vec3 position{};  ///< The hub, when the wheel hangs free.
  double radius = 0.35;
  double width = 0.25;
  double travel = 0.3;  ///< How far the hub can rise before it meets the bump stop.
  /// The spring's rate in N/m. With zero, the vehicle's weight on Earth takes up a third of the travel.
  double stiffness = 0.0;
  double damping = 0.5;   ///< The damping ratio of the suspension, which is 1 for critical damping.
  double friction = 1.0;  ///< The tire's coefficient of friction on dry rock.
  double steer = 0.0;     ///< Degrees by which the wheel turns at full `Control::steer`. Negative for rear steering.
  double drive = 0.0;     ///< The torque at full throttle, in N m.
  double power = 0.0;     ///< The most power that the drive gives this wheel, in watts. Zero is no limit.
  double brake = 1.0;     ///< The share of the tire's grip that a full `Control::brake` uses.
};

/// A lifting surface, such as a wing, a fin, a keel or a rudder. It works in air and in water.
struct Wing {
  Vec3 position{};  ///< The center of pressure.
  double area = 1.0;
  double aspect_ratio = 6.0;  ///< The span squared, divided by the area.
  double incidence = 0.0;     ///< Degrees by which the leading edge is raised.
  double roll = 0.0;          ///< Degrees by which the right tip is lowered. A fin or a rudder has 90.
  double drag = 0.01;         ///< The drag coefficient at zero lift.
  double stall = 15.0;        ///< The angle of attack at which the lift is greatest, in degrees.
  // Degrees by which a full `Control::pitch`, `roll` or `steer` changes the angle of attack. The direction follows from
  // where the surface is, relative to the center of mass.
  double elevator = 0.0;
  double aileron = 0.0;
  double rudder = 0.0;
};

/// Where an engine works.
enum class Medium : std::uint8_t {
  any,    ///< A rocket works everywhere.
  air,    ///< A propeller or a jet. Its force falls with the density of the air.
  water,  ///< A screw works only under water.
};

/// A rocket, a propeller or a screw, which pushes in proportion to `Control::throttle`. A rocket cannot reverse.
struct Engine {
  Vec3 position{};
  Vec3 direction{0.0, 1.0, 0.0};  ///< The direction in which it pushes the object.
  double force = 0.0;             ///< Newtons at full throttle.
  double power = 0.0;             ///< The most that its force times its speed can be, in watts. Zero is no limit.
  /// The engine burns its force divided by this speed in kilograms of `Object::fuel` each second. With zero, it needs
  /// no fuel.
  double exhaust_speed = 0.0;
  double gimbal = 0.0;  ///< Degrees by which it swivels at full `Control::steer` or `pitch`.
  Medium medium = Medium::any;
};

/// The part of a wheel that the physics changes, for drawing it and for sound.
struct WheelState {
  Vec3 position{};     ///< The hub, on the object's axes.
  double steer = 0.0;  ///< Degrees to the right.
  double angle = 0.0;  ///< How far the wheel has rolled forward, in degrees from 0 to 360.
  double load = 0.0;   ///< The force with which it presses on the surface. It is zero in the air.
  double slip = 0.0;   ///< How fast the tire slides sideways, in m/s.
};

}  // namespace stillpoint
