#include "stillpoint/interrupt.h"

#include "base/interrupts.h"

namespace stillpoint {

InterruptScope::InterruptScope(std::function<void()> check)
    : check_(std::move(check)), outer_(engine::exchange_interrupt_check(check_ ? &check_ : nullptr)) {}

InterruptScope::~InterruptScope() { engine::exchange_interrupt_check(outer_); }

}  // namespace stillpoint
