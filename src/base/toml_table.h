#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <toml++/toml.h>

#include "base/errors.h"

namespace stillpoint::engine::world_file {

/// The inclusive range of numbers that a key accepts.
struct Limits {
  double low = -1e9;
  double high = 1e9;
};

/// A value in a world file. It refers to a TOML node, which must outlive it. Each accessor validates the value, and
/// throws an `Error` that gives the file, the line and how to fix the problem.
class Value {
 public:
  Value(const toml::node& node, std::string_view key) : node_(&node), key_(key) {}

  [[nodiscard]] const toml::node& node() const { return *node_; }
  [[nodiscard]] std::string_view key() const { return key_; }

  [[nodiscard]] double number(Limits limits = {}) const;
  [[nodiscard]] std::int64_t integer(std::int64_t low = INT64_MIN, std::int64_t high = INT64_MAX) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  /// Returns the index of this value among `names`.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names,
                                   std::string_view owner = "this version") const;
  /// Returns the elements of an array of `min_size` to `max_size` values. Messages show `example` as a valid array.
  [[nodiscard]] std::vector<Value> list(std::size_t min_size, std::size_t max_size, std::string_view example) const;

  /// Returns the file and the line, with which a message begins. It is empty for a value that came from JSON.
  [[nodiscard]] std::string place() const;
  /// Throws an `Error` with the message, after the file and the line.
  [[noreturn]] void fail(std::string_view message) const;
  template <class... Arguments>
    requires(sizeof...(Arguments) > 0)
  [[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    fail(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  /// Returns what `call` returns. If `call` throws an `Error`, the error is rethrown with this value's file and line.
  template <class Call>
  auto with_location(const Call& call) const {  // NOLINT(modernize-use-nodiscard): some calls are only checks.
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

/// A table in a world file, whose keys have been checked against the known keys.
class Table {
 public:
  /// Throws an `Error` if the value is not a table, or has a key that is not in `known`. The message suggests one
  /// of `suggested` if that has any, and otherwise one of `known`.
  Table(const Value& value, const std::vector<std::string_view>& known,
        const std::vector<std::string_view>& suggested = {});

  [[nodiscard]] const Value& value() const { return value_; }
  [[nodiscard]] std::optional<Value> find(std::string_view key) const;
  /// If the key is absent, it throws an `Error` that suggests `example` as the value.
  [[nodiscard]] Value require(std::string_view key, std::string_view example) const;

  /// Leaves `target` as it is if the key is absent.
  void read(std::string_view key, double& target, Limits limits = {}) const;
  void read(std::string_view key, bool& target) const;

  /// Returns the tables under a key, which may be absent, a single table, or an array of up to `limit` tables.
  [[nodiscard]] std::vector<Value> tables(std::string_view key, std::size_t limit) const;

 private:
  Value value_;
};

/// Calls `change` on the source location of a node and of each of its descendants. If a location's line is 0, messages
/// give only its path.
void for_each_source(toml::node& node, const std::function<void(toml::source_region&)>& change);

}  // namespace stillpoint::engine::world_file
