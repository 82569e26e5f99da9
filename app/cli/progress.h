#pragma once

#include <string_view>

#include "cli/arguments.h"
#include "formats/exports/worker_pool.h"

namespace stillpoint::engine::app {

/// A line on standard error, unless the command is quiet.
void note(const Arguments& arguments, std::string_view message);
/// The same, even then.
void warn(std::string_view message);

/// A bar on standard error, if that is a terminal and the command is not quiet.
class Progress {
 public:
  Progress(const Arguments& arguments, std::size_t total, std::string label = {});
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

/// The threads of a long job, with a bar for each of its stages.
class Stages {
  ThreadPool pool_;
  std::optional<Progress> bar_;

 public:
  explicit Stages(const Arguments& arguments);
  void end() { bar_.reset(); }

  const tiles::WorkerPool workers;
};

}  // namespace stillpoint::engine::app
