#include "base/interrupts.h"

#include <utility>

namespace stillpoint::engine {
namespace {

thread_local const std::function<void()>* interrupt_check = nullptr;

}  // namespace

const std::function<void()>* exchange_interrupt_check(const std::function<void()>* check) {
  return std::exchange(interrupt_check, check);
}

void check_interrupt() {
  if (interrupt_check != nullptr) (*interrupt_check)();
}

}  // namespace stillpoint::engine
