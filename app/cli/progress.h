#pragma once

#include "cli/options/command.h"
#include "formats/exports/worker_pool.h"

namespace stillpoint::engine::app {

/// Writes a line to standard error, in place of any progress bar. `Command::note` does so unless --quiet was given.
void print_status(std::string_view message);
/// Writes a warning to standard error, even with --quiet.
void warn(std::string_view message);

/// A progress bar on standard error, which is erased by the destructor. It shows only on a terminal and without
/// --quiet. It is not thread-safe.
class Progress {
 public:
  Progress(const Command& command, std::size_t total, std::string label = {});
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance(std::size_t steps = 1);

 private:
  void draw() const;

  std::string label_;
  std::size_t total_;
  std::size_t done_ = 0;
  bool shown_;
};

/// The worker threads of an import or an export, with a progress bar for each phase of the job.
class ProgressWorkers {
  ThreadPool pool_;
  std::optional<Progress> bar_;

 public:
  explicit ProgressWorkers(const Command& command);
  /// Erases the bar, so that the result can be printed.
  void finish() { bar_.reset(); }

  const tiles::WorkerPool workers;
};

}  // namespace stillpoint::engine::app
