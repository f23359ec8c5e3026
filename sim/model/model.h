#pragma once

#include <vector>

#include "sim/model/sim.h"

// How a program drives the model.
namespace zksim {

// The model's own actions and the threads' (actions.cpp). Applying a thread's action is the program's work.
[[nodiscard]] bool is_enabled(const World& world, const Setup& setup, Action action);
/// kNever if it is not enabled, too.
[[nodiscard]] Millis due(const World& world, const Setup& setup, Action action);
/// Appends the enabled actions that concern a client or, with none, the servers.
void list_enabled(const World& world, const Setup& setup, ClientId client, std::vector<Action>& out);
void apply(Sim& sim, Action action);

// What a step waits for (quiet.cpp), apart from the application threads.
[[nodiscard]] bool is_quiet(const World& world, ClientId client);
[[nodiscard]] bool servers_are_quiet(const World& world);

// The API (client/zookeeper.cpp). A call that blocks leaves its thread Blocked, and later Returned.
/// Gives the client a new handle; false if the one it has is alive.
bool open_handle(Sim& sim, ClientId client);
/// Any call, or Op::Close, on the client's latest handle.
void make_call(Sim& sim, ThreadId caller, const Call& call);
/// A Returned thread takes its result, which stays in Thread::result, and is Ready.
void take_result(Sim& sim, ThreadId thread);
/// The thread goes on at `when`, in a state that is Ready or Returned.
void wake(Sim& sim, ThreadId thread, Thread::State state, Millis when);

// The EventThread (client/event_thread.cpp).
/// Takes the next item of the queue into EventThread::running, and leaves the thread Ready.
void begin_callback(Sim& sim, Handle& handle);
void end_callback(Sim& sim, Handle& handle);

// From outside (faults.cpp, server/ensemble.cpp).
/// A fault done to a client (Op::Disconnect to Op::Kill) or to a server.
struct Fault {
  Op op{};
  ClientId client;
  ServerId server;
  Millis lag = 0;
  bool own_events = false;
};
void strike(Sim& sim, const Fault& fault);
/// Gives a node its data by transactions of no client, making missing parents too.
void plant(Sim& sim, PathId path, TextId data);
/// Tells of the client's idle pings so far, which otherwise wait until they matter.
void account_pings(Sim& sim, ClientId client);

}  // namespace zksim
