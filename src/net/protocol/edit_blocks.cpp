#include "net/protocol/edit_blocks.h"

#include "base/checks.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::protocol {

void encode(const DatumBall& ball, wire::Ball& message) {
  message.set_body(static_cast<std::uint32_t>(ball.body));
  for (int axis = 0; axis < 3; ++axis) message.add_center(ball.center[axis]);
  message.set_radius(ball.radius);
}

DatumBall decode(const wire::Ball& message) {
  if (message.center_size() != 3) throw Error("the center of a ball needs three numbers");
  constexpr double farthest = 1e12;
  return {message.body(),
          check_length("the center of a ball", {message.center(0), message.center(1), message.center(2)}, farthest),
          check_range("the radius of a ball", message.radius(), 0.0, farthest)};
}

}  // namespace stillpoint::engine::protocol
