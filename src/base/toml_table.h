#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <toml++/toml.h>

#include "stillpoint/error.h"

namespace stillpoint::engine::world_file {

/// The numbers that a key may have.
struct Limits {
  double low = -1e9;
  double high = 1e9;
};

/// A value of a world file. Each reading checks it, and throws an `Error` with the file, the line and the mend.
class Value {
 public:
  Value(const toml::node& node, std::string_view key) : node_(&node), key_(key) {}

  [[nodiscard]] const toml::node& node() const { return *node_; }
  [[nodiscard]] std::string_view key() const { return key_; }

  [[nodiscard]] double number(Limits limits = {}) const;
  [[nodiscard]] std::int64_t integer(std::int64_t low = INT64_MIN, std::int64_t high = INT64_MAX) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  /// The index of the name that it is.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;
  /// An array of `min_size` to `max_size` values. `example` shows a good one.
  [[nodiscard]] std::vector<Value> list(std::size_t min_size, std::size_t max_size, std::string_view example) const;

  /// The file and the line, as a message begins. Empty for a value that came from JSON.
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(std::string_view message) const;
  /// Gives what `call` gives. If that throws an `Error`, it is laid at this value's line.
  template <class Call>
  auto blame(const Call& call) const {  // NOLINT(modernize-use-nodiscard): some calls are only checks.
    try {
      return call();
    } catch (const Error& error) {
      fail(error.what());
    }
  }
  [[noreturn]] void wrong_type(std::string_view wanted) const;

 private:
  const toml::node* node_;
  std::string_view key_;
};

/// A table of a world file.
class Table {
 public:
  /// Throws unless the value is a table with none but the `known` keys.
  Table(const Value& value, const std::vector<std::string_view>& known);

  [[nodiscard]] const Value& value() const { return value_; }
  [[nodiscard]] std::optional<Value> find(std::string_view key) const;
  /// `example` shows the line to add.
  [[nodiscard]] Value require(std::string_view key, std::string_view example) const;

  /// Leaves `target` as it is if the key is absent.
  void read(std::string_view key, double& target, Limits limits = {}) const;
  void read(std::string_view key, bool& target) const;

  /// The tables under a key: none, one, or an array of up to `limit`.
  [[nodiscard]] std::vector<Value> tables(std::string_view key, std::size_t limit) const;

  [[noreturn]] void fail(std::string_view message) const { value_.fail(message); }

 private:
  Value value_;
};

/// Lets `change` edit where a node, and each node under it, is said to come from. With a line of 0, messages give the
/// path alone.
void for_each_source(toml::node& node, const std::function<void(toml::source_region&)>& change);

/// The candidate that the fewest edits turn `word` into.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace stillpoint::engine::world_file
