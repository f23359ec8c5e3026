package zksim;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Queue;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.zookeeper.Handle;
import org.apache.zookeeper.WatchedEvent;

/** One named client of a scenario: all that outlives its processes and their handles. */
final class Client {
    /** A callback that ran. The event is null for an asynchronous result. */
    record Callback(String text, WatchedEvent event, Object batch) {}

    /** Up to the format's default, loopback's own delay stands in for a link's latency. */
    private static final int NEGLIGIBLE_LATENCY_MILLIS = 2;

    final String name;
    final Link link;
    final Handle.Settings settings;
    final JsonNode watchers;
    final List<Handle> handles = new CopyOnWriteArrayList<>();
    final Queue<Callback> callbacks = new ConcurrentLinkedQueue<>();
    final SortedMap<String, String> lastRead = new ConcurrentSkipListMap<>();

    private final Ensemble ensemble;
    private volatile Application application = new Application(this);

    Client(String name, JsonNode own, JsonNode scenario, Ensemble ensemble) {
        this.name = name;
        this.ensemble = ensemble;
        watchers = scenario.path("watchers");
        settings = new Handle.Settings(own.path("chroot").asText(""), Json.millis(own.path("sessionTimeout"), 30_000),
                Ensemble.indexOf(own.path("server").asText("s1")), own.path("disableAutoWatchReset").asBoolean());
        int latency = Json.millis(own.path("latency"), Json.millis(scenario.path("latency"), 0));
        link = new Link(ensemble, latency > NEGLIGIBLE_LATENCY_MILLIS ? latency : 0);
    }

    Application application() {
        return application;
    }

    /** The next process starts with its `connect`. */
    void kill() {
        application.kill();
        application = new Application(this);
    }

    /** The latest handle's session, or 0 if it never had one. */
    long session() {
        return handles.get(handles.size() - 1).zk.getSessionId();
    }

    boolean hasHad(long session) {
        return handles.stream().anyMatch(handle -> handle.zk.getSessionId() == session);
    }

    String serverPath(String path) {
        String chroot = settings.chroot();
        return chroot.length() <= 1 ? path : path.equals("/") ? chroot : chroot + path;
    }

    /** Whether all that a server has queued for this client has been handled, callbacks included. */
    boolean isQuiet() throws Exception {
        Application running = application;
        return running.isPaused() || isWireQuiet(running.openHandle()) && running.isIdle();
    }

    private boolean isWireQuiet(Handle open) {
        if (link.state() == Link.State.SILENT) {
            return open == null || !open.wire.isDropping();
        }
        if (open == null) {
            return link.heldByServers() == 0;
        }
        if (link.state() == Link.State.CUT || !ensemble.hasQuorum()) {
            return !open.hosts.isConnected();
        }
        long handled = open.wire.packetsAtRest();
        return handled > 0 && link.heldByServers() == 1
                && handled == ensemble.server(open.hosts.current()).packetsFor(open.zk.getSessionId());
    }
}
