#pragma once

#include <functional>

#include "stillpoint/export.h"

namespace stillpoint {

/// Lets a host abandon a long call, such as a large batch of heights or rays, a picture, an export or `World::advance`.
/// While this object lives, the long calls of the thread that made it call `check` between the parts of their work,
/// which is typically every few milliseconds. An empty `check` suspends an outer scope.
///
/// To abandon the call, throw from `check`. The exception reaches the caller, and the world stays usable. `advance`
/// keeps the steps that it has taken. `check` must not call the library, because the world may be locked.
class STILLPOINT_CLASS InterruptScope {
 public:
  STILLPOINT_API explicit InterruptScope(std::function<void()> check);
  STILLPOINT_API ~InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;

 private:
  std::function<void()> check_;
  const std::function<void()>* outer_;
};

}  // namespace stillpoint
