#pragma once

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include "space/cell.h"

// Tables in one block of memory. Between two frames the workers empty the processor's caches, so a frame's time goes
// with the pointers that it follows. An insertion or an erasure moves the elements.
namespace stillpoint::engine {

template <class Value>
using CellMap = tsl::robin_map<Cell, Value, CellHash>;
using CellSet = tsl::robin_set<Cell, CellHash>;

}  // namespace stillpoint::engine
