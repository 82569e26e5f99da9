#include "net/server/http/background_worker.h"

#include "net/server/budget/time_budgets.h"

namespace stillpoint::engine::server {

void BackgroundWorker::run(const Account& account, const net::Service::Reply& reply,
                           std::function<std::function<void()>()> work) {
  constexpr long max_tasks = 256;
  constexpr long max_player_tasks = 32;
  std::shared_ptr<int>& own = account_tasks_[account.name];
  if (!own) own = std::make_shared<int>();
  if (tasks_.use_count() > max_tasks || (!account.admin && own.use_count() > max_player_tasks))
    throw HttpError(503, "the server has too many tiles and uploads to work on: try again");
  workers_.post([this, tickets = std::pair(tasks_, own), reply = reply, work = std::move(work)]() mutable {
    yield_to_ticks(Priority::low);
    std::function<void()> then;
    try {
      then = work();
    } catch (const std::exception&) {
      then = [error = std::current_exception()] { std::rethrow_exception(error); };
    }
    // A connection must be released on the loop's thread, so this thread gives up everything that refers to it.
    loop_.post(
        [this, reply = std::exchange(reply, {}), work = std::exchange(work, {}), then = std::exchange(then, {})] {
          settings_.exclusively([&] {
            try {
              then();
            } catch (const std::exception& error) {
              reply(error_response(telemetry_, {}, error));
            }
          });
        });
  });
}

}  // namespace stillpoint::engine::server
