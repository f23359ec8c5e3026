#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/explain/chart/timeline.h"

// A record goes as far left as it can: not before the record before it, a gap after an earlier time, and
// clear of the last label in its own row.
namespace zksim {
namespace {

constexpr double kMargin = 16;
constexpr double kStepGap = 16;
constexpr double kStepLabel = 54;
constexpr double kServerGap = 12;  // shows the order of requests that arrive together

constexpr std::uint32_t kCrowdFrom = 24;  // moments in a row of nothing but a folded group's doings
constexpr double kCrowdWidth = 720;
constexpr Millis kIdleFrom = 300;
constexpr double kIdleWidth = 76;
constexpr double kIdleMargin = 12;

/// How far a row of labels is taken. A folded group acts as one, so its members do not wait for each other.
class Room {
 public:
  [[nodiscard]] double free_from(bool folded, std::uint64_t beat) {
    if (!folded || beat != beat_) settled_ = taken_;
    beat_ = beat;
    return settled_;
  }
  void take(double until) { taken_ = std::max(taken_, until); }

 private:
  double settled_ = 0;
  double taken_ = 0;
  std::uint64_t beat_ = 0;
};

struct ActorRooms {
  Room outer;  // away from the servers: requests and notes
  Room inner;  // replies and notifications
  Room thread;
  double box_end = 0;
  double arrived = 0;  // the latest packet
};

class Axis {
 public:
  explicit Axis(Timeline& timeline)
      : timeline_{timeline},
        actors_(timeline.actors.size()),
        arrivals_(timeline.servers.size()),
        notes_(timeline.servers.size()) {}

  void lay() {
    const std::size_t count = timeline_.records.size();
    timeline_.positions.assign(count, 0);
    placed_ = timeline_.first_drawn;
    for (std::size_t record = placed_; record < count; ++record) {
      const Role role = role_of(timeline_.event(record));
      if (role != Role::None || record + 1 == count) place(record, role);
    }
    timeline_.length = std::max(x_ + kTimeLabel, labels_end_ + kMargin);
  }

 private:
  void place(std::size_t record, Role role) {
    const double before = x_;
    const Millis time = timeline_.records[record].time;
    const bool new_moment = timeline_.moments.empty() || time != time_;
    if (record >= crowd_end_) look_for_crowd(record);
    if (new_moment && !timeline_.moments.empty()) pass_time(record, time - time_);
    const double after_gap = x_;
    if (new_moment) timeline_.moments.push_back(mark(record, x_, x_));
    make_room(record, role);
    if (new_moment) timeline_.moments.back() = mark(record, x_, x_);
    for (; placed_ <= record; ++placed_) {
      const Record& earlier = timeline_.records[placed_];
      const bool together = earlier.action == timeline_.records[record].action;
      timeline_.positions[placed_] = together ? x_ : between(before, after_gap, earlier.time, time);
    }
    time_ = time;
  }

  void look_for_crowd(std::size_t record) {
    crowd_ = 0;
    Millis time = time_;
    for (crowd_end_ = record; crowd_end_ < timeline_.records.size(); ++crowd_end_) {
      const Record& ahead = timeline_.records[crowd_end_];
      const Role role = role_of(ahead.event);
      if (role == Role::None) continue;
      if (role == Role::Step || !is_folded(ahead.event)) break;
      if (std::exchange(time, ahead.time) != ahead.time) ++crowd_;
    }
  }

  /// For records that have no mark of their own, so that the playhead still moves through idle time.
  [[nodiscard]] double between(double left, double right, Millis at, Millis now) const {
    if (now <= time_) return left;
    return left + (right - left) * static_cast<double>(std::clamp(at, time_, now) - time_) /
                      static_cast<double>(now - time_);
  }

  void pass_time(std::size_t record, Millis passed) {
    ++beat_;
    if (is_crowded() && passed < kIdleFrom) {
      x_ += kCrowdWidth / crowd_;
      return;
    }
    x_ = std::max(x_, boxes_end_);
    if (passed < kIdleFrom) {
      x_ += 32 + 12 * std::log2(1 + static_cast<double>(std::max<Millis>(passed, 0)));
      return;
    }
    x_ = std::max(x_, labels_end_ - kIdleMargin) + kIdleMargin;
    Mark gap = mark(placed_ - 1, x_, x_ + kIdleWidth);
    gap.last = static_cast<std::uint32_t>(record);
    gap.count = running_callbacks_;
    timeline_.gaps.push_back(gap);
    x_ = gap.to + kIdleMargin;
  }

  void make_room(std::size_t record, Role role) {
    const Event& event = timeline_.event(record);
    if (role == Role::Step) return start_step(record);
    if (role == Role::ServerNote) return note_at_server(event);
    if (role == Role::AtServer && event.kind == EventKind::RequestReceived) return arrive(event);
    if (!event.client) return;
    ActorRooms& rooms = actors_[timeline_.actor_of[event.client]];
    if (role == Role::Departure || role == Role::ClientNote) {
      wait_for(rooms.inner, event);
      label(rooms.outer, event, 0);
    } else if (role == Role::Arrival) {
      receive(rooms, event);
    } else if (role == Role::Callback) {
      label(rooms.thread, event, 4);
      rooms.box_end = labelled_to_;
      ++running_callbacks_;
    } else if (role == Role::CallbackEnd) {
      // A box is wider than its callback is long, and nothing later may seem to overlap it.
      boxes_end_ = std::max(boxes_end_, rooms.box_end);
      rooms.thread.take(x_ + 4);
      running_callbacks_ -= running_callbacks_ > 0 ? 1 : 0;
    }
  }

  /// The second of two packets that come together is labelled on the outer side, and so need not wait.
  void receive(ActorRooms& rooms, const Event& event) {
    const double close_behind = std::max(x_, rooms.arrived + kServerGap);
    if (!is_folded(event) && rooms.inner.free_from(false, beat_) > close_behind &&
        rooms.arrived >= timeline_.moments.back().from &&
        rooms.outer.free_from(false, beat_) <= close_behind + kServerGap) {
      x_ = close_behind;
      rooms.outer.take(x_ + kServerGap + room_for(event, *timeline_.program, false));
      labels_end_ = std::max(labels_end_, rooms.outer.free_from(false, beat_));
    } else {
      label(rooms.inner, event, 0);
    }
    rooms.arrived = x_;
    rooms.thread.take(x_ + kHandoff);
  }

  void start_step(std::size_t record) {
    const auto step = StepId::at(static_cast<std::size_t>(timeline_.event(record).amount));
    if ((*timeline_.program)[step].parent) return;
    ++beat_;
    x_ = std::max(
        {x_, labels_end_ + 3, timeline_.steps.empty() ? 0 : timeline_.steps.back().from + kStepLabel});
    timeline_.steps.push_back(mark(record, x_, x_));
    x_ += timeline_.event(record).op == Op::Wait ? kStepLabel - kIdleMargin : kStepGap;
  }

  /// Its label ends at the symbol, clear of the arrows that the event sets off.
  void note_at_server(const Event& event) {
    Room& room = notes_[event.server.index];
    const double taken = std::max(room.free_from(is_folded(event), beat_), kMargin);
    x_ = std::max(x_, taken + room_for(event, *timeline_.program, is_folded(event)));
    room.take(x_);
  }

  void arrive(const Event& event) {
    wait_for(arrivals_[event.server.index], event);
    arrivals_[event.server.index].take(x_ + kServerGap);
  }

  void label(Room& room, const Event& event, double spare) {
    wait_for(room, event);
    labelled_to_ = x_ + room_for(event, *timeline_.program, is_folded(event));
    room.take(labelled_to_ + spare);
    labels_end_ = std::max(labels_end_, labelled_to_);
  }

  void wait_for(Room& room, const Event& event) {
    if (!is_crowded()) x_ = std::max(x_, room.free_from(is_folded(event), beat_));
  }

  /// A thousand clients that each reconnect at their own time are one event to the reader: a dense block.
  [[nodiscard]] bool is_crowded() const { return crowd_ > kCrowdFrom; }

  [[nodiscard]] bool is_folded(const Event& event) const {
    return event.client && timeline_.actor(event.client).clients.count > 1;
  }

  static Mark mark(std::size_t record, double from, double to) {
    const auto index = static_cast<std::uint32_t>(record);
    return {.from = from, .to = to, .reach = to, .first = index, .last = index};
  }

  Timeline& timeline_;
  std::vector<ActorRooms> actors_;
  std::vector<Room> arrivals_;  // by server
  std::vector<Room> notes_;     // likewise
  std::size_t placed_ = 0;
  double x_ = kMargin / 2;
  double labelled_to_ = 0;
  double labels_end_ = 0;
  double boxes_end_ = 0;
  Millis time_ = 0;
  std::uint64_t beat_ = 1;  // counts moments and steps
  std::uint32_t running_callbacks_ = 0;
  std::uint32_t crowd_ = 0;  // how many moments in a row, up to `crowd_end_`, are only folded groups'
  std::size_t crowd_end_ = 0;
};

}  // namespace

void lay_axis(Timeline& timeline) { Axis{timeline}.lay(); }

}  // namespace zksim
