#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stillpoint::engine {

/// Splits a record into fields as RFC 4180 specifies, and drops the spaces that pad a field outside its quotes. A space
/// as the delimiter stands for any run of spaces. Returns false if a quote is still open, which means that the record
/// continues on the next line.
bool split_record(std::string_view record, char delimiter, std::vector<std::string>& fields);

/// Appends one field of comma-separated output, with quotes if it needs them. Text that a spreadsheet would run as a
/// formula is prefixed with an apostrophe.
void append_field(std::string& output, std::string_view field);

}  // namespace stillpoint::engine
