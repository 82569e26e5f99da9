// An application whose scene is in floats, and whose props are stored in 32-bit centimeters. It drives from the middle
// of the 300 km `flat` plane to its edge. It reports the error in the position of a prop next to the camera, both with
// the stepped origin and with plain floats.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include <stillpoint/stepped_origin.h>
#include <stillpoint/world.h>

using namespace stillpoint;

namespace {

/// A position as the application's renderer stores it.
struct Floats {
  explicit Floats(const Vec3& at = {})
      : x(static_cast<float>(at.x)), y(static_cast<float>(at.y)), z(static_cast<float>(at.z)) {}
  float x, y, z;
};

struct Prop {
  UnsignedCentimeters place;
  std::optional<Floats> in_scene;  ///< This is empty while the prop is out of range.
};

/// Returns the error in a prop's offset from the camera, in millimeters.
double error_of(const Floats& prop, const Floats& camera, const Vec3& truth) {
  return 1000.0 * std::hypot(prop.x - camera.x - truth.x, prop.y - camera.y - truth.y, prop.z - camera.z - truth.z);
}

}  // namespace

int main() try {
  const Ground ground = World::open("flat").ground();
  // Unsigned coordinates count from a corner that is below the whole world.
  const Position zero = Position{} + Vec3{-150000, -150000, -32000};
  std::vector<Prop> props(1400);
  for (int k = 0; k < std::ssize(props); ++k)
    props[k].place = to_unsigned_centimeters(ground.position({100.0 * k + 3, 70.0 * k - 4}), zero);

  SteppedOptions options;
  options.range = 5000;
  SteppedOrigin origin(options);
  const auto place_all = [&] {
    // The props are placed again from their integers, because adding each shift to the floats would accumulate rounding
    // errors.
    for (Prop& prop : props)
      prop.in_scene = std::optional<Floats>(origin.to_host(from_unsigned_centimeters(prop.place, zero)));
  };
  place_all();

  int shifts = 0;
  double stepped = 0.0;
  double plain = 0.0;
  for (std::size_t k = 0; k < props.size(); ++k) {
    const Position camera = ground.position({100.0 * static_cast<double>(k), 70.0 * static_cast<double>(k)}, 1.7);
    if (origin.follow(camera)) {
      ++shifts;
      place_all();
    }
    const Position prop = from_unsigned_centimeters(props[k].place, zero);
    if (const std::optional<Floats>& drawn = props[k].in_scene)
      stepped = std::max(stepped, error_of(*drawn, Floats(origin.to_host_clamped(camera)), prop - camera));
    plain = std::max(plain, error_of(Floats(prop - zero), Floats(camera - zero), prop - camera));
  }
  const auto shown =
      std::count_if(props.begin(), props.end(), [](const Prop& prop) { return prop.in_scene.has_value(); });
  std::printf("%d shifts; at the end, %td of %zu props are in the scene\n", shifts, shown, props.size());
  std::printf("worst error: %.3f mm with the stepped origin, %.3f mm with plain floats\n", stepped, plain);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
