#pragma once

#include "base/text_input.h"

namespace stillpoint::engine {

/// Returns the encoding that iconv knows by `name`. `option` is the command-line option that messages suggest for
/// naming an encoding. An unknown name throws an `Error` only when the first file is read with it.
Encoding named_encoding(std::string name, std::string_view option);

}  // namespace stillpoint::engine
