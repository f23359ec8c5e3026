#include "sim/scenario/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

#include "sim/scenario/limits.h"
#include "sim/scenario/syntax.h"

namespace zksim {
namespace {

/// An iterator that shows how far the parser has read, which its SAX interface does not tell.
struct PositionIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  PositionIterator& operator++() { return ++*at, *this; }
  bool operator==(PositionIterator other) const { return *at == *other.at; }
};

constexpr std::uint32_t kLargestLink = 0xFF'FFFF;
static_assert(limits::kJsonValues <= kLargestLink);

using KeyOffsets = std::vector<std::pair<std::string_view, std::size_t>>;

void refuse_repeated_keys(Json object, KeyOffsets& keys, Mistakes& mistakes) {
  keys.clear();
  for (const auto [key, value] : object.members()) keys.emplace_back(key.string(), key.offset());
  std::sort(keys.begin(), keys.end());
  for (std::size_t i = 1; i < keys.size(); ++i) {
    if (keys[i].first != keys[i - 1].first) continue;
    mistakes.add(keys[i].second, fmt::format("repeated key {}; it is already on line {}",
                                             cited(keys[i].first), mistakes.place(keys[i - 1].second).line));
  }
}

}  // namespace

/// Receives the parser's SAX events.
class Document::Builder {
 public:
  Builder(Document& document, Mistakes& mistakes)
      : document_{document}, nodes_{document.nodes_}, text_{document.text_}, mistakes_{mistakes} {}

  /// Where the text stops being JSON, if it does.
  std::optional<SyntaxError> parse() {
    nodes_.clear();
    document_.unescaped_.clear();
    document_.escapes_ = {0};
    const char* end = text_.data() + text_.size();
    nlohmann::json::sax_parse(PositionIterator{&read_}, PositionIterator{&end}, this,
                              nlohmann::json::input_format_t::json,
                              /*strict=*/true, /*ignore_comments=*/true);
    return std::move(error_);
  }

  bool null() { return add(JsonKind::Null); }
  bool boolean(bool /*value*/) { return add(JsonKind::Boolean); }
  bool number_integer(std::int64_t /*value*/) { return number(); }
  bool number_unsigned(std::uint64_t /*value*/) { return number(); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return number(); }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(JsonKind::Object); }
  bool start_array(std::size_t /*size*/) { return open(JsonKind::List); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(const std::string& value) { return string(value); }

  bool string(const std::string& value) {
    add(JsonKind::String);
    Node& node = nodes_.back();
    node.escaped = value.size() + 2 != node.end - node.begin;
    if (!node.escaped) return true;
    node.link = (document_.escapes_.size() - 1) & kLargestLink;
    document_.escapes_.push_back(static_cast<std::uint32_t>(document_.unescaped_.append(value).size()));
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& error) {
    error_ = {.last_begin = last_begin_, .last_end = last_end_, .stopped = position, .report = error.what()};
    if (!open_.empty()) error_->unclosed = nodes_[open_.back()].begin;
    for (std::size_t depth = 1; depth < open_.size(); ++depth) {
      const Node& node = nodes_[open_[depth]];
      if (node.kind == JsonKind::Object && nodes_[open_[depth - 1]].kind == JsonKind::List)
        error_->item = node.begin;
    }
    return false;
  }

 private:
  void finish_token() {
    last_begin_ = next_token(text_, last_end_);
    last_end_ = static_cast<std::size_t>(read_ - text_.data());
  }

  bool add(JsonKind kind) {
    finish_token();
    if (nodes_.size() == limits::kJsonValues) {
      mistakes_.give_up(last_begin_, fmt::format("more than the limit of {} keys and values", nodes_.size()));
    }
    nodes_.push_back(Node{.begin = static_cast<std::uint32_t>(last_begin_),
                          .end = static_cast<std::uint32_t>(last_end_),
                          .kind = kind});
    return true;
  }

  /// The parser has read one character past a number.
  bool number() {
    add(JsonKind::Number);
    if (text_[last_end_ - 1] < '0' || text_[last_end_ - 1] > '9') --last_end_;
    nodes_.back().end = static_cast<std::uint32_t>(last_end_);
    return true;
  }

  bool open(JsonKind kind) {
    open_.push_back(nodes_.size());
    add(kind);
    if (open_.size() > limits::kNesting) {
      mistakes_.give_up(last_begin_, fmt::format("nested deeper than the limit of {}", limits::kNesting));
    }
    return true;
  }

  bool close() {
    finish_token();
    Node& node = nodes_[open_.back()];
    node.end = static_cast<std::uint32_t>(last_end_);
    node.link = (nodes_.size() - open_.back() - 1) & kLargestLink;
    open_.pop_back();
    return true;
  }

  Document& document_;
  std::vector<Node>& nodes_;
  std::string_view text_;
  Mistakes& mistakes_;
  const char* read_ = text_.data();
  std::size_t last_begin_ = 0;
  std::size_t last_end_ = 0;
  std::vector<std::size_t> open_;
  std::optional<SyntaxError> error_;
};

Document::Document(std::string_view text, Mistakes& mistakes) : text_{text} {
  constexpr std::size_t kBytesPerNode = 4;  // few files are denser, so `nodes_` seldom has to grow
  require_utf8(text, mistakes);
  nodes_.reserve(std::min(text.size() / kBytesPerNode, limits::kJsonValues));
  // Each repaired mistake costs another pass, so a huge file gets fewer of them.
  constexpr std::size_t kBytesToReadAgain = std::size_t{32} << 20U;
  std::size_t read_again = 0;
  while (const auto error = Builder{*this, mistakes}.parse()) {
    if (repaired_.empty()) text_ = repaired_ = text;
    repair_syntax(repaired_, *error, mistakes);
    read_again += error->stopped;
    if (read_again > kBytesToReadAgain) mistakes.stop("the rest of this large file is not checked yet");
  }
  KeyOffsets keys;
  for (std::uint32_t index = 0; index < nodes_.size(); ++index) {
    if (nodes_[index].kind == JsonKind::Object) refuse_repeated_keys({*this, index}, keys, mistakes);
  }
}

}  // namespace zksim
