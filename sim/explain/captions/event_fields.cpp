#include <unordered_map>

#include "sim/explain/captions/caption.h"
#include "sim/explain/captions/labels.h"
#include "sim/platform/text.h"

// The placeholders of messages/event.*.txt.
namespace zksim {
namespace {

class EventFields : public Placeholders {
 public:
  EventFields(const Event& told, const Program& played, Language spoken)
      : event{told}, program{played}, pool{played.pool()}, language{spoken} {}

  bool append(std::string_view name, Phase phase, Text& out) const override;

  [[nodiscard]] std::string client() const {
    return event.client ? name_label(program.name(event.client)) : "";
  }

  [[nodiscard]] std::string server(std::string_view key_if_alone) const {
    if (program.setup().servers == 1 || !event.server) return phrase(language, key_if_alone);
    return phrase(language, "event.server.named", {{"name", server_name(event.server)}});
  }

  [[nodiscard]] std::string call() const {
    Event plain = event;
    plain.watcher = {};  // the sentence names it
    std::string label = call_label(plain, pool);
    const bool checks = (event.op == Op::SetData || event.op == Op::Delete) && event.version >= 0;
    return checks ? phrase(language, "event.ifVersion", {{"call", label}, {"version", event.version}})
                  : label;
  }

  [[nodiscard]] std::string modes() const {
    std::string list;
    for (const WatcherMode mode :
         {WatcherMode::Standard, WatcherMode::Persistent, WatcherMode::PersistentRecursive}) {
      if (event.modes.has(mode)) list.append(list.empty() ? "" : " + ").append(word(mode));
    }
    return list;
  }

  [[nodiscard]] std::string step() const {
    const Step* started = program.step(event);
    return started == nullptr ? std::string{word(event.op)} : step_label(*started, language);
  }

  [[nodiscard]] std::string_view data() const { return event.data ? pool[event.data] : ""; }

  const Event& event;
  const Program& program;
  const Pool& pool;
  Language language;
};

using Field = std::string (*)(const EventFields&);

template <auto member>
std::string word_of(const EventFields& f) {
  return std::string{word(f.event.*member)};
}

template <auto member>
std::string number_of(const EventFields& f) {
  return std::to_string(f.event.*member);
}

const std::unordered_map<std::string_view, Field>& fields() {
  using F = const EventFields&;
  static const std::unordered_map<std::string_view, Field> all{
      {"client", [](F f) { return f.client(); }},
      {"inCallback",
       [](F f) { return f.event.on_event_thread ? phrase(f.language, "event.inCallback") : ""; }},
      {"server", [](F f) { return f.server("event.server"); }},
      {"Server", [](F f) { return f.server("event.Server"); }},
      {"subject", [](F f) { return f.event.client ? f.client() : server_name(f.event.server); }},
      {"step", [](F f) { return f.step(); }},
      {"call", [](F f) { return f.call(); }},
      {"request", [](F f) { return request_label(f.event.op, f.event.path, f.pool); }},
      {"result", [](F f) { return result_label(f.event, f.pool); }},
      {"event", [](F f) { return watched_event_label(f.event.type, f.event.state, f.event.path, f.pool); }},
      {"path", [](F f) { return f.event.path ? path_label(f.pool[f.event.path]) : ""; }},
      {"watcher", [](F f) { return f.event.watcher ? name_label(f.pool[f.event.watcher]) : ""; }},
      {"data", [](F f) { return data_label(f.data()); }},
      {"name", [](F f) { return name_label(f.pool[TextId::at(static_cast<std::size_t>(f.event.amount))]); }},
      {"value", [](F f) { return printable(shortened(f.data(), kLabelPathCharacters)); }},
      {"manager",
       [](F f) {
         return phrase(f.language,
                       f.event.manager == Manager::Data ? "event.manager.data" : "event.manager.child");
       }},
      {"modes", [](F f) { return f.modes(); }},
      {"zxid", [](F f) { return zxid_label(f.event.zxid); }},
      {"duration", [](F f) { return duration_label(f.event.amount); }},
      {"op", word_of<&Event::op>},
      {"code", word_of<&Event::code>},
      {"type", word_of<&Event::type>},
      {"state", word_of<&Event::state>},
      {"table", word_of<&Event::table>},
      {"amount", number_of<&Event::amount>},
      {"version", number_of<&Event::version>},
      {"xid", number_of<&Event::xid>},
  };
  return all;
}

bool EventFields::append(std::string_view name, Phase phase, Text& out) const {
  const auto found = fields().find(name);
  if (found != fields().end()) out.append(found->second(*this), phase);
  return found != fields().end();
}

}  // namespace

void append_caption(std::string_view pattern, const Event& event, const Program& program, Language language,
                    Text& out) {
  append_pattern(pattern, EventFields{event, program, language}, out);
}

}  // namespace zksim
