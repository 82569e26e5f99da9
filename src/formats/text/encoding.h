#pragma once

#include "base/text_input.h"

namespace stillpoint::engine {

/// Returns the encoding that iconv knows by this name. An unknown name throws when the first file is read with it.
Encoding named_encoding(std::string name, std::string_view option);

}  // namespace stillpoint::engine
