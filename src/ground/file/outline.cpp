#include "ground/file/outline.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "base/errors.h"
#include "ground/definition.h"

namespace stillpoint::engine::world_file {
namespace {

/// This limits both the depth of brackets and the number of parts in a dotted key.
constexpr std::size_t max_nesting = 32;
/// A value takes toml++ 90 to 220 bytes. The longest road has 400,000 values.
constexpr std::size_t max_values = 2'000'000;
constexpr std::size_t never_deferred_bytes = 1 << 20;
/// A run of deferred entries is closed once it is this long.
constexpr std::size_t batch_bytes = 1 << 16;

/// Finds where entries begin and end, and counts values by their punctuation, in one pass over the text.
class OutlineScanner {
 public:
  OutlineScanner(std::string_view text, const std::string& name) : text_(text), name_(name) {}

  std::vector<DeferredEntries> scan() {
    for (; at_ < text_.size(); ++at_) {
      const char letter = text_[at_];
      if (letter == ' ' || letter == '\t') continue;
      if (letter == '#') {
        at_ = std::min(text_.find('\n', at_), text_.size()) - 1;
        continue;
      }
      take(letter);
      previous_ = letter;
    }
    if (lists_.empty()) end_entry(text_.size());
    return std::move(deferred_);
  }

 private:
  enum class List : std::uint8_t { other, objects, layers };

  /// The object or layer that is being scanned.
  struct Entry {
    DeferredEntries span;
    List list = List::other;
    std::size_t depth = 0;  ///< The number of open brackets around its keys.
    std::size_t values = 0;
    bool is_edit = false;  ///< Whether it is an edit, such as a pad or a stroke.
  };

  void take(char letter) {
    switch (letter) {
      case '\n':
        ++line_;
        if (lists_.empty() && previous_ == ']') count_values(dots_);  // Each dot in a header implies a table.
        dots_ = 0;
        if (lists_.empty()) key_start_ = at_ + 1;
        return;
      case '"':
      case '\'':
        return take_string(letter);
      case '.':
        return check_nesting(++dots_ + 1);
      case '=':
        key_ = text_.substr(key_start_, at_ - key_start_);
        key_ = key_.substr(0, key_.find_last_not_of(" \t") + 1);
        key_.remove_prefix(key_.find_last_of(" \t.") + 1);
        [[fallthrough]];
      case ',':
        count_values(letter == '=' ? 1 + dots_ : 1);
        dots_ = 0;
        key_start_ = at_ + 1;
        return;
      case '[':
      case '{':
        return open(letter);
      case ']':
      case '}':
        if (entry_ && entry_->span.in_braces && entry_->depth == lists_.size()) end_entry(at_ + 1);
        if (!lists_.empty()) lists_.pop_back();
        return;
      default:
        return;
    }
  }

  void take_string(char mark) {
    const std::size_t start = at_;
    const std::string closing(text_.substr(at_).starts_with(std::string(3, mark)) ? 3 : 1, mark);
    for (at_ += closing.size(); at_ < text_.size() && !text_.substr(at_).starts_with(closing); ++at_) {
      if (text_[at_] == '\\' && mark == '"' && at_ + 1 < text_.size()) ++at_;
      if (text_[at_] != '\n') continue;
      if (closing.size() == 1) {
        --at_;
        return;
      }
      ++line_;
    }
    // A multi-line string may end with quotes that belong to its content.
    if (closing.size() == 3) at_ = std::min(text_.find_first_not_of(mark, at_), text_.size()) - 1;
    if (entry_ && entry_->depth == lists_.size() && key_ == "kind")
      entry_->is_edit |= std::ranges::count(edit_kind_names, text_.substr(start + 1, at_ - start - 1)) > 0;
  }

  void open(char bracket) {
    if (bracket == '[' && lists_.empty() && previous_ == '\n') {
      std::string header(text_.substr(at_, 64));
      std::erase_if(header, [](char letter) { return letter == ' ' || letter == '\t'; });
      const bool is_within_object = entry_ && entry_->list == List::objects &&
                                    (header.starts_with("[[object.") || header.starts_with("[object."));
      if (!is_within_object) end_entry(at_);
      if (header.starts_with("[[object]]")) entry_ = {{at_, 0, line_, false}, List::objects};
      if (header.starts_with("[[body.layer]]")) entry_ = {{at_, 0, line_, false}, List::layers};
    } else if (bracket == '{' && !entry_ && !lists_.empty() && lists_.back() != List::other) {
      entry_ = {{at_, 0, line_, true}, lists_.back(), lists_.size() + 1};
    }
    const bool named = bracket == '[' && previous_ == '=';
    lists_.push_back(named && key_ == "object" ? List::objects : named && key_ == "layer" ? List::layers : List::other);
    key_start_ = at_ + 1;
    check_nesting(lists_.size());
    count_values(1);
  }

  /// Defers the current entry if possible, and otherwise adds its values to the file's count.
  void end_entry(std::size_t end) {
    if (!entry_) return;
    Entry entry = *entry_;
    entry_.reset();
    DeferredEntries& span = entry.span;
    span.end = end;
    // A placeholder under a header needs a line for its key.
    const bool has_room = span.in_braces || line_ > span.line + 1;
    const bool deferrable = span.begin >= never_deferred_bytes && (entry.list == List::objects || entry.is_edit);
    if (deferrable && continues_last(entry)) {
      if (span.in_braces && values_ > 0) --values_;  // The comma between the two entries is deferred too.
      deferred_.back().end = end;
    } else if (deferrable && has_room) {
      deferred_.push_back(span);
      last_list_ = entry.list;
    } else {
      count_values(entry.values);
    }
  }

  [[nodiscard]] bool continues_last(const Entry& entry) const {
    if (deferred_.empty()) return false;
    const DeferredEntries& last = deferred_.back();
    return last_list_ == entry.list && last.in_braces == entry.span.in_braces && last.end - last.begin < batch_bytes &&
           text_.find_first_not_of(", \t\n", last.end) == entry.span.begin;
  }

  void count_values(std::size_t count) {
    std::size_t& values = entry_ ? entry_->values : values_;
    values += count;
    if (values <= max_values) return;
    if (entry_)
      fail(entry_->span.line, "this entry is past the limit of 2,000,000 values: split it, or close its brackets");
    fail(line_, "the file is past the limit of 2,000,000 values, apart from those of objects and edits");
  }

  void check_nesting(std::size_t depth) const {
    if (depth > max_nesting) fail(line_, fmt::format("nesting is past the limit of {}: flatten it", max_nesting));
  }

  [[noreturn]] void fail(std::uint32_t line, std::string_view message) const {
    throw_error("{}, line {}: {}", name_, line, message);
  }

  std::string_view text_;
  const std::string& name_;
  std::size_t at_ = 0;
  std::uint32_t line_ = 1;
  char previous_ = '\n';  ///< The last character outside spaces and comments.
  std::size_t key_start_ = 0;
  std::string_view key_;  ///< The last part of the key before the latest equals sign.
  std::size_t dots_ = 0;
  std::vector<List> lists_;  ///< There is one for each open bracket.
  std::size_t values_ = 0;   ///< The number of values that stay in the outline.
  std::optional<Entry> entry_;
  std::vector<DeferredEntries> deferred_;
  List last_list_ = List::other;
};

}  // namespace

Outline outline_of(std::string_view text, const std::string& name) {
  Outline outline{.deferred = OutlineScanner(text, name).scan()};
  std::size_t copied = 0;
  for (std::size_t index = 0; index < outline.deferred.size(); ++index) {
    const DeferredEntries& entries = outline.deferred[index];
    // The first header is kept, so that the placeholder lands in the same array as the entries.
    const std::size_t start = entries.in_braces ? entries.begin : text.find('\n', entries.begin) + 1;
    const std::string key = fmt::format("'{}'={}", placeholder_key, index);
    outline.text.append(text.substr(copied, start - copied)).append(entries.in_braces ? "{" + key + "}" : key);
    outline.text.append(std::ranges::count(text.substr(start, entries.end - start), '\n'), '\n');
    copied = entries.end;
  }
  outline.text.append(text.substr(copied));
  return outline;
}

}  // namespace stillpoint::engine::world_file
