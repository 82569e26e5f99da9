#pragma once

#include <functional>

namespace stillpoint::engine {

/// Sets the function that `check_interrupt` calls on this thread, which may be null. Returns the previous one.
const std::function<void()>* exchange_interrupt_check(const std::function<void()>* check);

/// Gives the host a chance to abandon a long call by throwing. Call it between the parts of the work, where an
/// exception would leave everything consistent.
void check_interrupt();

}  // namespace stillpoint::engine
