#pragma once

#include <string_view>

#include "arguments.h"

namespace stillpoint::engine::app {

/// A line on standard error, unless the command is quiet.
void note(const Arguments& arguments, std::string_view message);

/// A bar on standard error, if that is a terminal and the command is not quiet.
class Progress {
 public:
  Progress(const Arguments& arguments, std::size_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance();

 private:
  void draw() const;

  std::size_t total_;
  std::size_t done_ = 0;
  bool shown_;
};

}  // namespace stillpoint::engine::app
