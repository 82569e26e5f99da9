#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stillpoint::engine {

/// Splits a record into fields, as RFC 4180 has them, but without the spaces that pad a field outside its quotes. A
/// space as the delimiter stands for any run of spaces.
/// False if a quote is still open, when the record goes on in the next line.
bool split_record(std::string_view record, char delimiter, std::vector<std::string>& fields);

/// Appends a field of comma-separated output, quoted where it must be. Text that a spreadsheet would run as a formula
/// gets an apostrophe first.
void append_field(std::string& output, std::string_view field);

}  // namespace stillpoint::engine
