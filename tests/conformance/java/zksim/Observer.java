package zksim;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.zookeeper.Handle;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.DataTree;

/** Reads a settled step's outcome from the memory of servers and clients, without sending a packet. */
final class Observer {
    private static final List<String> MANAGERS = List.of("data", "child");

    private final Ensemble ensemble;
    private final Log log;
    private final Collection<Client> clients;

    Observer(Ensemble ensemble, Collection<Client> clients) {
        this.ensemble = ensemble;
        this.clients = clients;
        log = ensemble.log;
    }

    static String parent(String path) {
        return path.substring(0, Math.max(1, path.lastIndexOf('/')));
    }

    /** Takes the callbacks and counts since the last outcome. The result may be null. */
    ObjectNode outcome(Call.Result result) throws ReflectiveOperationException {
        ObjectNode outcome = result == null ? Json.object() : resultKeys(result);
        outcome.set("counters", takeCounters());
        outcome.set("callbacks", byClient(this::takeCallbacks));
        outcome.set("serverWatches", Json.of(serverWatches()));
        outcome.set("clientWatches", byClient(Observer::clientWatches));
        outcome.set("lastRead", byClient(client -> client.lastRead));
        outcome.set("tree", descendants(ensemble.tree(), "", Json.object()));
        log.reaped.clear();
        return outcome;
    }

    private ObjectNode resultKeys(Call.Result result) {
        ObjectNode keys = Json.object().put("code", result.code().name());
        if (result.path() != null) {
            keys.put("path", result.path());
        }
        if (result.data() != null) {
            keys.put("data", result.data());
        }
        if (result.children() != null) {
            keys.set("children", Json.of(result.children()));
        }
        if (result.stat() != null) {
            keys.put("version", result.stat().getVersion()).set("stat", stat(result.stat()));
        }
        return keys;
    }

    private ObjectNode stat(Stat stat) {
        return Json.object()
                .put("czxid", log.placeOf(stat.getCzxid()))
                .put("mzxid", log.placeOf(stat.getMzxid()))
                .put("pzxid", log.placeOf(stat.getPzxid()))
                .put("version", stat.getVersion())
                .put("cversion", stat.getCversion())
                .put("dataLength", stat.getDataLength())
                .put("numChildren", stat.getNumChildren())
                .put("ephemeralOwner", stat.getEphemeralOwner() == 0 ? "" : ownerOf(stat.getEphemeralOwner()));
    }

    private String ownerOf(long session) {
        return clients.stream().filter(client -> client.hasHad(session)).findFirst().orElseThrow().name;
    }

    private ObjectNode takeCounters() throws ReflectiveOperationException {
        int watches = 0;
        for (Server server : ensemble.running()) {
            for (String kind : MANAGERS) {
                watches += server.watchManager(kind).size();
            }
        }
        return Json.object()
                .put("notifications", log.notifications.getAndSet(0))
                .put("callbacks", clients.stream().mapToInt(client -> client.callbacks.size()).sum())
                .put("requests", log.requests.getAndSet(0))
                .put("watches", watches);
    }

    private ObjectNode byClient(Function<Client, Object> view) {
        ObjectNode all = Json.object();
        for (Client client : clients) {
            var value = Json.of(view.apply(client));
            if (!value.isEmpty()) {
                all.set(client.name, value);
            }
        }
        return all;
    }

    /** In the order they ran, with an inner list wherever ZooKeeper leaves the order open. */
    private List<Object> takeCallbacks(Client client) {
        List<List<String>> batches = new ArrayList<>();
        Object previous = null;
        for (Client.Callback callback; (callback = client.callbacks.poll()) != null;) {
            Object batch = isAboutReapedNodes(client, callback.event()) ? log.reaped : callback.batch();
            if (batch != previous) {
                batches.add(new ArrayList<>());
            }
            batches.get(batches.size() - 1).add(callback.text());
            previous = batch;
        }
        List<Object> listed = new ArrayList<>();
        for (List<String> batch : batches) {
            listed.addAll(Set.copyOf(batch).size() == 1 ? batch : List.of(batch.stream().sorted().toList()));
        }
        return listed;
    }

    /** Several ephemeral nodes go in hash order; the events of a single one have a fixed order. */
    private boolean isAboutReapedNodes(Client client, WatchedEvent event) {
        return event != null && log.reaped.size() > 1 && switch (event.getType()) {
            case NodeDeleted -> log.reaped.contains(client.serverPath(event.getPath()));
            case NodeChildrenChanged ->
                log.reaped.stream().map(Observer::parent).anyMatch(client.serverPath(event.getPath())::equals);
            default -> false;
        };
    }

    private Map<String, Map<String, Set<String>>> serverWatches() throws ReflectiveOperationException {
        Map<String, Map<String, Set<String>>> managers = new TreeMap<>();
        for (Server server : ensemble.running()) {
            for (String kind : MANAGERS) {
                for (var entry : server.watchManager(kind).getWatchesByPath().toMap().entrySet()) {
                    entry.getValue().forEach(session -> row(managers, kind, entry.getKey()).add(ownerOf(session)));
                }
            }
        }
        return managers;
    }

    private static Map<String, Map<String, Set<String>>> clientWatches(Client client) {
        Map<String, Map<String, Set<String>>> tables = new TreeMap<>();
        Handle handle = client.application().openHandle();
        if (handle != null) {
            for (var table : handle.watchTables().entrySet()) {
                synchronized (table.getValue()) {
                    for (var entry : table.getValue().entrySet()) {
                        for (Watcher watcher : entry.getValue()) {
                            row(tables, table.getKey(), entry.getKey()).add(watcher.toString());
                        }
                    }
                }
            }
        }
        return tables;
    }

    private static Set<String> row(Map<String, Map<String, Set<String>>> tables, String kind, String path) {
        return tables.computeIfAbsent(kind, key -> new TreeMap<>()).computeIfAbsent(path, key -> new TreeSet<>());
    }

    private static ObjectNode descendants(DataTree tree, String parent, ObjectNode nodes) {
        for (String name : tree.getNode(parent).getChildren()) {
            String path = parent + "/" + name;
            if (!path.equals("/zookeeper")) {
                descendants(tree, path, nodes.put(path, new String(tree.getNode(path).getData(), UTF_8)));
            }
        }
        return nodes;
    }
}
