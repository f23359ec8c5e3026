#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sim/scenario/mistakes.h"

namespace zksim {

enum class JsonKind : std::uint8_t { Null, Boolean, Number, String, List, Object };

class Json;

/// A JSON text's values, each with its place in the text, which must outlive it. Mistakes of syntax go to
/// `mistakes`; the common ones are read as they were meant, so that the file's other mistakes are found too.
class Document {
 public:
  Document(std::string_view text, Mistakes& mistakes);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] Json root() const;

 private:
  friend class Json;
  class Builder;

  /// Values are in the order of the text. In an object, each follows its key.
  struct Node {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t link : 24 = 0;  // a list's or object's count of nodes inside, or a place in `escapes_`
    JsonKind kind : 7 = JsonKind::Null;
    bool escaped : 1 = false;
  };

  [[nodiscard]] std::string_view unescaped(std::uint32_t nth) const {
    return std::string_view{unescaped_}.substr(escapes_[nth], escapes_[nth + 1] - escapes_[nth]);
  }

  std::string_view text_;
  std::string repaired_;  // a copy with its syntax errors repaired, which `text_` then points to
  std::vector<Node> nodes_;
  std::string unescaped_;               // the strings that have escapes, one after another
  std::vector<std::uint32_t> escapes_;  // where each of them begins there, and where the last ends
};

/// One value of a Document.
class Json {
 public:
  struct Member;
  template <class Item>
  class Children;

  Json(const Document& document, std::uint32_t index) : document_{&document}, index_{index} {}

  [[nodiscard]] JsonKind kind() const { return node().kind; }
  [[nodiscard]] bool is(JsonKind wanted) const { return kind() == wanted; }
  [[nodiscard]] bool is_container() const { return is(JsonKind::List) || is(JsonKind::Object); }
  [[nodiscard]] std::size_t offset() const { return node().begin; }
  [[nodiscard]] std::size_t end_offset() const { return node().end; }
  /// As it stands in the text.
  [[nodiscard]] std::string_view raw() const {
    return {document_->text_.data() + offset(), end_offset() - offset()};
  }
  /// A string's value.
  [[nodiscard]] std::string_view string() const {
    return node().escaped ? document_->unescaped(node().link) : raw().substr(1, raw().size() - 2);
  }

  /// Both are empty for a value of another kind.
  [[nodiscard]] Children<Json> items() const;
  [[nodiscard]] Children<Member> members() const;
  [[nodiscard]] std::optional<Json> find(std::string_view key) const;

  friend bool operator==(Json, Json) = default;

 private:
  [[nodiscard]] const Document::Node& node() const { return document_->nodes_[index_]; }
  [[nodiscard]] Json first_inside() const { return {*document_, index_ + 1}; }
  [[nodiscard]] Json next() const { return {*document_, index_ + 1 + (is_container() ? node().link : 0)}; }

  const Document* document_;
  std::uint32_t index_;
};

struct Json::Member {
  Json key;
  Json value;
};

/// A range that is its own iterator.
template <class Item>
class Json::Children {
 public:
  Children(Json first, Json stop) : at_{first}, stop_{stop} {}

  [[nodiscard]] Children begin() const { return *this; }
  [[nodiscard]] Json end() const { return stop_; }
  bool operator==(Json other) const { return at_ == other; }
  void operator++() { at_ = (kMembers ? at_.next() : at_).next(); }
  Item operator*() const {
    if constexpr (kMembers) {
      return {at_, at_.next()};
    } else {
      return at_;
    }
  }

  [[nodiscard]] bool empty() const { return at_ == stop_; }
  [[nodiscard]] std::size_t count() const {
    std::size_t count = 0;
    for (Children rest = *this; !rest.empty(); ++rest) ++count;
    return count;
  }

 private:
  static constexpr bool kMembers = std::is_same_v<Item, Member>;
  Json at_;
  Json stop_;
};

inline Json Document::root() const { return {*this, 0}; }

inline Json::Children<Json> Json::items() const {
  return {is(JsonKind::List) ? first_inside() : next(), next()};
}

inline Json::Children<Json::Member> Json::members() const {
  return {is(JsonKind::Object) ? first_inside() : next(), next()};
}

inline std::optional<Json> Json::find(std::string_view key) const {
  for (const Member member : members()) {
    if (member.key.string() == key) return member.value;
  }
  return std::nullopt;
}

}  // namespace zksim
