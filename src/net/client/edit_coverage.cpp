#include "net/client/edit_coverage.h"

#include <algorithm>

#include "stillpoint/error.h"

namespace stillpoint::engine::client {
namespace {

/// This is far more blocks than the bodies of a real world have.
constexpr std::size_t max_blocks = std::size_t{1} << 22;
/// A watched ball's radius exceeds the query's by this many meters, so that a later query nearby need not wait.
constexpr double watch_margin = 1000.0;

/// Returns the smallest ball that contains two balls on the same body, plus a meter to allow for rounding.
protocol::DatumBall ball_around_both(const protocol::DatumBall& first, const protocol::DatumBall& second) {
  if (first.contains(second)) return first;
  if (second.contains(first)) return second;
  const double distance = glm::distance(first.center, second.center);
  const double radius = (distance + first.radius + second.radius) / 2.0;
  return {first.body, glm::mix(first.center, second.center, (radius - first.radius) / distance), radius + 1.0};
}

}  // namespace

EditCoverage EditCoverage::with(const wire::Coverage& message) const {
  EditCoverage next;
  next.incomplete_blocks_ = incomplete_blocks_;
  next.incomplete_blocks_.insert(message.incomplete_blocks().begin(), message.incomplete_blocks().end());
  for (const std::uint32_t block : message.completed_blocks()) next.incomplete_blocks_.erase(block);
  if (next.incomplete_blocks_.size() > max_blocks || message.complete_balls_size() > protocol::max_watched_balls + 1)
    throw Error("the coverage has too many blocks or balls");
  for (const wire::Ball& ball : message.complete_balls()) next.complete_balls_.push_back(protocol::decode(ball));
  return next;
}

bool EditCoverage::covers(const Shape& shape, const protocol::DatumBall& ball) const {
  if (std::ranges::any_of(complete_balls_, [&](const auto& complete) { return complete.contains(ball); })) return true;
  bool covered = true;
  protocol::for_each_block(shape, ball, [&](std::uint32_t block) { covered &= !incomplete_blocks_.contains(block); });
  return covered;
}

void WatchList::add(const protocol::DatumBall& place) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::any_of(balls_, [&](const auto& ball) { return ball.contains(place); })) return;
  changed_ = true;
  balls_.push_back({place.body, place.center, place.radius + watch_margin});
  if (std::ssize(balls_) <= protocol::max_watched_balls) return;
  // Merge the pair that gives the smallest ball. If no two balls are on the same body, this drops the oldest.
  std::pair<std::size_t, std::size_t> best{0, 0};
  double smallest = HUGE_VAL;
  for (std::size_t second = 1; second < balls_.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      if (balls_[first].body != balls_[second].body) continue;
      const double radius = ball_around_both(balls_[first], balls_[second]).radius;
      if (radius < smallest) best = {first, second};
      smallest = std::min(smallest, radius);
    }
  }
  balls_[best.first] = ball_around_both(balls_[best.first], balls_[best.second]);
  balls_.erase(balls_.begin() + static_cast<std::ptrdiff_t>(best.second));
}

std::optional<wire::Watch> WatchList::take(bool again) {
  const std::scoped_lock lock(mutex_);
  if (!(std::exchange(changed_, false) || again) || balls_.empty()) return std::nullopt;
  wire::Watch message;
  for (const protocol::DatumBall& ball : balls_) protocol::encode(ball, *message.add_balls());
  return message;
}

}  // namespace stillpoint::engine::client
