#include "net/server/http/background_worker.h"

namespace stillpoint::engine::server {

void BackgroundWorker::run(const net::Service::Reply& reply, std::function<std::function<void()>()> work) {
  constexpr long max_tasks = 256;
  if (tasks_.use_count() > max_tasks) throw HttpError(503, "the server has too many tiles to draw: try again");
  workers_.post([this, ticket = tasks_, reply = reply, work = std::move(work)]() mutable {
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
