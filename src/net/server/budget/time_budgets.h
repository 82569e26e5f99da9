#pragma once

#include <cmath>
#include <cstdint>
#include <ctime>
#include <map>
#include <string>

#include <sys/resource.h>
#include <unistd.h>

#include "net/server/http_error.h"
#include "net/server/rate_limiter.h"
#include "net/storage/tokens.h"

namespace stillpoint::engine::server {

/// Returns the processor time that this thread has used. Unlike the wall clock, it ignores a busy machine.
inline double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// How far below the server's own thread another one runs, in steps of `nice`.
enum class Priority : std::uint8_t {
  low = 5,      ///< A quarter of a core that a normal thread also wants, so that a busy machine still answers requests.
  lowest = 19,  ///< Next to nothing of such a core.
};

/// Lowers the calling thread's priority, so that the server's own thread goes first.
inline void yield_to_ticks([[maybe_unused]] Priority priority) {
#ifdef __linux__
  // On Linux, each thread has its own priority, and the process's id names its first thread.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, getpid()) + static_cast<int>(priority));
#endif
}

/// A player's batch fails once reading it, or applying it, has taken this much processor time.
inline constexpr double max_batch_seconds = 0.1;

/// `deadline` is a value of `thread_seconds`, or infinite.
inline void check_batch_time(double deadline) {
  if (deadline != HUGE_VAL && thread_seconds() > deadline)
    throw HttpError(413, "the batch takes the server too long: send its costly changes in smaller batches");
}

/// Limits the share of the server's thread that each account's requests can take, whatever makes them costly. The time
/// is charged once it has been spent, and an account that is in debt must wait. Admins are exempt.
class TimeBudgets {
 public:
  static constexpr double share = 0.05;
  static constexpr double burst_seconds = 0.2;

  [[nodiscard]] bool is_in_debt(const store::Account& account) {
    const auto found = account.admin ? budgets_.end() : budgets_.find(account.name);
    return found != budgets_.end() && found->second.available() < 0.0;
  }

  void charge(const store::Account& account, double seconds) {
    if (account.admin) return;
    RateLimiter& budget = budgets_.try_emplace(account.name, share, burst_seconds).first->second;
    budget.available();
    budget.overdraw(seconds);
  }

  /// Charges an account for the time that it lives. The account must outlive it.
  class Meter {
   public:
    Meter(TimeBudgets& budgets, const store::Account& account) : budgets_(budgets), account_(account) {}
    ~Meter() { budgets_.charge(account_, thread_seconds() - start_); }
    Meter(const Meter&) = delete;
    Meter& operator=(const Meter&) = delete;

   private:
    TimeBudgets& budgets_;
    const store::Account& account_;
    double start_ = thread_seconds();
  };

 private:
  std::map<std::string, RateLimiter> budgets_;
};

}  // namespace stillpoint::engine::server
