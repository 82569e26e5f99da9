#pragma once

#include <exception>
#include <functional>
#include <future>
#include <utility>

#include "base/thread_pool.h"

// A job is a struct that has all of its inputs, a type `Result`, and a function `run` that computes one. A host whose
// threads share no memory, as in a browser, can therefore send it away to be run.
namespace stillpoint::engine {

/// Receives a job's result or, if the job threw, an empty result and the exception.
template <class Job>
using JobDone = std::function<void(typename Job::Result, std::exception_ptr)>;

/// Starts a job, and calls `done` once, before or after it returns. It is called from an `Executor`'s tasks.
template <class Job>
using JobRunner = std::function<void(const Job& job, const JobDone<Job>& done)>;

/// The usual `JobRunner`, which runs the job on the calling thread.
template <class Job>
void run_here(const Job& job, const JobDone<Job>& done) {
  typename Job::Result result;
  std::exception_ptr failure;
  try {
    result = job.run();
  } catch (...) {
    failure = std::current_exception();
  }
  done(std::move(result), failure);
}

/// Runs a job in the background.
template <class Job>
std::future<typename Job::Result> start_job(Executor& executor, const JobRunner<Job>& runner, const Job& job) {
  const auto promise = std::make_shared<std::promise<typename Job::Result>>();
  auto future = promise->get_future();
  executor.post([runner, job, promise] {
    runner(job, [promise](typename Job::Result result, const std::exception_ptr& failure) {
      if (failure) return promise->set_exception(failure);
      promise->set_value(std::move(result));
    });
  });
  return future;
}

}  // namespace stillpoint::engine
