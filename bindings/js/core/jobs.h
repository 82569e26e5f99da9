#pragma once

#include <deque>
#include <map>

#include "api/ground/streaming.h"

// Sends the background jobs of views to Web Workers. Without special headers, a page cannot share memory with its
// workers. Each worker therefore opens the same world in its own copy of this module, and jobs and results travel as
// bytes.
namespace stillpoint::js {

using Bytes = std::vector<std::uint8_t>;

/// The page's side: it holds the tasks that a ground's views have posted, and turns them into requests.
class JobQueue {
 public:
  explicit JobQueue(engine::Ground opened) : opened_(std::move(opened)) {}

  void post(std::function<void()> task) { tasks_.push_back(std::move(task)); }
  [[nodiscard]] detail::JobRunners runners();

  /// Runs the next task on this thread. Returns false if there was none.
  bool run_here();

  struct Request {
    int id = 0;
    Bytes bytes;
  };
  /// Returns the next job for a worker, if there is any. A worker must run all of its requests, and in order, because
  /// each lists only the edits in which its ground differs from that of the one before.
  std::optional<Request> request_for(int worker);
  /// Takes the result of `run_request`, or the message of its failure.
  void finish(int id, const Bytes& result, const std::string& failure);

 private:
  template <class Job>
  void run(const Job& job, const engine::JobDone<Job>& done);

  engine::Ground opened_;
  std::deque<std::function<void()>> tasks_;
  std::map<int, engine::Ground> workers_;  ///< The ground that each worker has, if that is no longer `opened_`.
  std::optional<int> asking_;              ///< The worker that the running task is to make a request for.
  std::optional<Request> request_;
  std::map<int, std::function<void(const Bytes&, const std::exception_ptr&)>> waiting_;
  int last_id_ = 0;
};

/// The worker's side. It brings `ground` up to date, and returns the job's result.
Bytes run_request(engine::Ground& ground, const Bytes& request);

}  // namespace stillpoint::js
