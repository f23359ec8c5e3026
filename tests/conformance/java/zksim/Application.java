package zksim;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.zookeeper.Handle;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.EventType;

/** A client's process: its application thread, Watcher objects and handles, which pause and die together. */
final class Application {
    final Client client;
    final Activity activity = new Activity();

    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads::daemon);
    private final Gate gate = new Gate();
    private final Map<String, Watcher> watchers = new ConcurrentHashMap<>();
    private final List<Handle> handles = new CopyOnWriteArrayList<>();
    private volatile boolean killed;

    Application(Client client) {
        this.client = client;
    }

    /** Queues a call, `close` or `connect` for the application thread. The result comes for a call alone. */
    CompletableFuture<Call.Result> submit(JsonNode step) {
        CompletableFuture<Call.Result> result = new CompletableFuture<>();
        thread.execute(activity.track(() -> perform(step, result)));
        return result;
    }

    void setPaused(boolean paused) {
        gate.setShut(paused);
        handles.stream().filter(Handle::isOpen).forEach(handle -> handle.wire.wake());
    }

    boolean isPaused() {
        return gate.isShut();
    }

    synchronized void kill() {
        killed = true;
        handles.forEach(Handle::kill);
        gate.setShut(false);
        thread.shutdownNow();
    }

    /** Waits out a pause; false if the process is dead. */
    boolean goesOn() {
        gate.pass();
        return !killed;
    }

    /** The handle that is neither closed nor knows of its expiry, or null. */
    Handle openHandle() {
        Handle latest = latestHandle();
        return latest != null && latest.isOpen() ? latest : null;
    }

    boolean isIdle() throws Exception {
        return activity.isIdle() && handles.stream().allMatch(Handle::isIdle);
    }

    Watcher watcher(String name) {
        return watchers.computeIfAbsent(name, NamedWatcher::new);
    }

    /** Synchronized, because a new handle's first callback can run before its constructor has returned. */
    private synchronized Handle latestHandle() {
        return handles.isEmpty() ? null : handles.get(handles.size() - 1);
    }

    private synchronized void connect() throws IOException {
        if (!killed && openHandle() == null) {
            Handle handle = new Handle(client.link, gate, client.settings, watcher("default"));
            handles.add(handle);
            client.handles.add(handle);
        }
    }

    private void perform(JsonNode step, CompletableFuture<Call.Result> result)
            throws IOException, InterruptedException {
        String op = step.required("op").asText();
        if (!goesOn() || latestHandle() == null && !op.equals("connect")) {
            return;
        }
        switch (op) {
            case "connect" -> connect();
            case "close" -> latestHandle().zk.close();
            case "throw" -> throw new IllegalArgumentException("thrown by the scenario");
            default -> new Call(this, latestHandle(), Json.fill(step, "{client}", client.name), result).make();
        }
    }

    private final class NamedWatcher implements Watcher {
        private final String name;

        NamedWatcher(String name) {
            this.name = name;
        }

        /** A `throw`, like a call with a bad path (P2), is left for ZooKeeper's EventThread to deal with. */
        @Override
        public void process(WatchedEvent event) {
            activity.begin();
            try {
                if (goesOn()) {
                    react(event);
                }
            } catch (IOException | InterruptedException e) {
                activity.fail(e);
            } finally {
                activity.end();
            }
        }

        private void react(WatchedEvent event) throws IOException, InterruptedException {
            boolean none = event.getType() == EventType.None;
            String subject = none ? event.getState().name() : event.getPath();
            client.callbacks.add(
                    new Client.Callback(name + " " + event.getType() + " " + subject, event, Handle.batch()));
            JsonNode behaviour = client.watchers.path(name);
            Thread.sleep(Json.millis(behaviour.path("takes"), 0));
            for (JsonNode step : behaviour.path("on").path(none ? subject : event.getType().name())) {
                perform(none ? step : Json.fill(step, "{path}", subject), new CompletableFuture<>());
            }
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
