#pragma once

#include <cstdlib>

namespace stillpoint::engine::test {

/// Whether STILLPOINT_TEST_FULL asks the slowest tests for all of their cases.
inline bool is_full_run() { return std::getenv("STILLPOINT_TEST_FULL") != nullptr; }

/// Returns how many cases a slow test tries.
inline int case_count(int usual, int full) { return is_full_run() ? full : usual; }

}  // namespace stillpoint::engine::test
