#pragma once

#include "cli/option_values.h"
#include "cli/progress.h"
#include "formats/exports/job.h"

namespace stillpoint::engine::app {

/// What every export reads from the command line.
struct Export {
  /// `format` tells one kind's unfinished work from another's.
  Export(const Arguments& arguments, std::string_view format);

  /// For an export of one file: checks that there is a region, and that the output may be written. Gives the
  /// resolution.
  [[nodiscard]] static double resolution(const Arguments& arguments);

  World world;
  Stages stages;
  tiles::Job job;
};

}  // namespace stillpoint::engine::app
