// The functions of `Simulation` that advance its time.

#include <algorithm>
#include <utility>

#include "base/checks.h"
#include "base/errors.h"
#include "base/interrupts.h"
#include "base/scoped_flag.h"
#include "base/space/trigonometry.h"
#include "world/physics/character_controller.h"
#include "world/physics/links.h"
#include "world/physics/simulation.h"
#include "world/physics/time_step.h"

namespace stillpoint::engine {

using physics::RigidBody;

WorldTime Simulation::time_of(std::int64_t step) const {
  return start_ + WorldTime(step / rate_ * 1000000 + step % rate_ * 1000000 / rate_);
}

void Simulation::run(std::int64_t steps) {
  const std::int64_t last = steps_ + steps;
  // The first step is always taken, because it ends the contacts of objects that have gone.
  for (bool is_first = true; steps_ < last; is_first = false) {
    physics::apply_ground_edits(state_);
    state_.rails.wake_due(time_of(steps_ + 1));
    const std::int64_t before = steps_++;
    if (is_first || !state_.awake.empty()) {
      physics::take_step(state_, time_of(steps_));
    } else {
      const WorldTime until = std::min(state_.rails.safe_until(), time_of(last));
      steps_ =
          std::max(steps_, before + static_cast<std::int64_t>(seconds_of(until - state_.world.time) * rate_ + 1e-3));
      state_.world.time = time_of(steps_);
    }
    // Collider tiles are dropped between a quarter and half a second after their last use.
    const std::int64_t quarters = steps_ / (rate_ / 4) - before / (rate_ / 4);
    for (std::int64_t round = 0; round < std::min<std::int64_t>(quarters, 2); ++round) {
      for (Collider& collider : state_.colliders) collider.drop_idle();
    }
    if (steps_ == last) break;
    try {
      check_interrupt();
    } catch (...) {
      state_.rails.update_objects();
      throw;
    }
  }
  state_.rails.update_objects();
}

void Simulation::clear_events() {
  if (advancing_) throw Error("the world is advancing already: do not advance it from the callback of a step");
  state_.contact_cache.events.clear();
  state_.broken_joints.clear();
  state_.costs.clear();
}

void Simulation::step(std::int64_t count) {
  clear_events();
  run(count);
}

void Simulation::set_time(WorldTime time) {
  if (time == state_.world.time) return;
  state_.rails.release_all();
  start_ += time - state_.world.time;
  state_.world.time = time;
}

double Simulation::stepped_seconds(double seconds) const {
  return seconds_of(time_of(steps_ + static_cast<int>(pending_steps_ + seconds * rate_ + 1e-3)) - time_of(steps_));
}

int Simulation::advance(double seconds, const std::function<void(double)>& before_step) {
  check_range("the time to advance by", seconds, 0.0, max_advance);
  clear_events();
  pending_steps_ += seconds * rate_;
  // The tolerance lets a sixtieth of a second count as one step even if it was rounded down.
  const auto steps = static_cast<int>(pending_steps_ + 1e-3);
  pending_steps_ -= steps;
  if (!before_step) {
    run(steps);
    return steps;
  }
  const ScopedFlag advancing(advancing_);
  for (int step = 0; step < steps; ++step) {
    check_interrupt();
    before_step(seconds_of(time_of(steps_ + 1) - state_.world.time));
    run(1);
  }
  return steps;
}

Motion Simulation::interpolated(const ObjectId& id) const {
  Motion motion = state_.world.objects.at(id).motion;
  const RigidBody* const rigid_body = state_.rigid_bodies.find(id);
  if (rigid_body == nullptr) return motion;
  // What `guide` moves is asleep, and has a velocity.
  const bool coasts = rigid_body->coast != nullptr || (is_asleep(id) && rigid_body->is(Mobility::kinematic));
  if (is_asleep(id) && (!coasts || (motion.velocity == glm::dvec3(0.0) && motion.spin == glm::dvec3(0.0))))
    return motion;
  const double behind = std::clamp(1.0 - pending_steps_, 0.0, 1.0);
  const glm::dvec3 moved =
      coasts ? rigid_body->velocity_at(-rigid_body->center_offset()) / static_cast<double>(rate_) : rigid_body->moved;
  const glm::dvec3 turned = coasts ? motion.spin / static_cast<double>(rate_) : rotation_vector(rigid_body->turned);
  motion.position = motion.position + (rigid_body->remainder - moved * behind);
  motion.rotation = rotation_by(turned * -behind) * motion.rotation;
  return motion;
}

}  // namespace stillpoint::engine
