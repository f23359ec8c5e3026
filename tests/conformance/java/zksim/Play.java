package zksim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/** One scenario, played once on servers of its own. */
@SuppressWarnings("try")
final class Play implements AutoCloseable {
    private static final JsonNode CONNECT = Json.object().put("op", "connect");

    private final ObjectNode scenario;
    private final Ensemble ensemble;
    private final SortedMap<String, Client> clients = new TreeMap<>();
    private final Map<String, List<Client>> groups = new HashMap<>();
    private final Activity racers = new Activity();

    Play(JsonNode scenario) throws IOException {
        this.scenario = scenario.deepCopy();
        ensemble = new Ensemble(scenario.path("servers").asInt(1), Json.millis(scenario.path("tickTime"), 2000));
    }

    /** The scenario, with what happened as the `expect` of each top-level step. */
    JsonNode record() throws Exception {
        ensemble.start();
        plantTree();
        connectClients();
        Observer observer = new Observer(ensemble, clients.values());
        observer.outcome(null); // The start-up belongs to no step.
        for (JsonNode step : scenario.required("steps")) {
            CompletableFuture<Call.Result> result = perform(step, true);
            settle();
            ((ObjectNode) step).set("expect", observer.outcome(result.getNow(null)));
        }
        return scenario;
    }

    @Override
    public void close() throws IOException, InterruptedException {
        for (Client client : clients.values()) {
            client.application().kill();
            client.link.close();
        }
        ensemble.stop();
    }

    private void plantTree() throws Exception {
        JsonNode tree = scenario.path("tree");
        if (tree.isEmpty()) {
            return;
        }
        try (ZooKeeper planter = new ZooKeeper("127.0.0.1:" + ensemble.server(0).clientPort(), 60_000, event -> {})) {
            for (String path : Json.keys(tree)) {
                plant(planter, path, tree.get(path).asText());
            }
        }
        settle();
        ensemble.log.forgetSessions();
    }

    private static void plant(ZooKeeper planter, String path, String data)
            throws KeeperException, InterruptedException {
        if (planter.exists(Observer.parent(path), false) == null) {
            plant(planter, Observer.parent(path), "");
        }
        planter.create(path, data.getBytes(UTF_8), OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    private void connectClients() throws Exception {
        for (String group : Json.keys(scenario.path("clients"))) {
            JsonNode settings = scenario.get("clients").get(group);
            for (int i = 1; i <= settings.path("count").asInt(1); i++) {
                String name = settings.has("count") ? group + "-" + i : group;
                Client client = new Client(name, settings, scenario, ensemble);
                clients.put(name, client);
                groups.computeIfAbsent(group, key -> new ArrayList<>()).add(client);
                groups.putIfAbsent(name, List.of(client));
                client.application().submit(CONNECT);
            }
        }
        settle();
    }

    /** Only a call by one client ever has a result. */
    private CompletableFuture<Call.Result> perform(JsonNode step, boolean settling) throws Exception {
        switch (step.required("op").asText()) {
            case "wait" -> Thread.sleep(Json.millis(step.required("for"), 0));
            case "race" -> race(step.required("steps"));
            case "repeat" -> repeat(step, settling);
            case "stopServer" -> server(step).stop();
            case "startServer" -> server(step).start();
            case "lag" -> server(step).setLag(Json.millis(step.required("by"), 0));
            default -> {
                String name = step.required("client").asText();
                if (clients.containsKey(name)) {
                    return act(clients.get(name), step);
                }
                for (Client member : groups.get(name)) {
                    act(member, step);
                }
            }
        }
        return new CompletableFuture<>();
    }

    /** Faults strike at once; all else queues for the client's one application thread. */
    private CompletableFuture<Call.Result> act(Client client, JsonNode step) throws Exception {
        switch (step.required("op").asText()) {
            case "disconnect" -> client.link.set(Link.State.CUT);
            case "partition" -> client.link.set(Link.State.SILENT);
            case "reconnect" -> client.link.set(Link.State.UP);
            case "expire" -> ensemble.expire(client.session());
            case "pause" -> client.application().setPaused(true);
            case "resume" -> client.application().setPaused(false);
            case "kill" -> client.kill();
            default -> {
                return client.application().submit(step);
            }
        }
        return new CompletableFuture<>();
    }

    private Server server(JsonNode step) {
        return ensemble.server(Ensemble.indexOf(step.required("server").asText()));
    }

    private void repeat(JsonNode step, boolean settling) throws Exception {
        for (int i = 1; i <= step.required("times").asInt(); i++) {
            for (JsonNode inner : step.required("steps")) {
                perform(Json.fill(inner, "{i}", Integer.toString(i)), settling);
                if (settling) {
                    settle();
                }
            }
        }
    }

    private void race(JsonNode steps) throws Exception {
        List<JsonNode> ordered = new ArrayList<>();
        steps.forEach(ordered::add);
        ordered.sort(Comparator.comparingInt(Play::offset));
        long begin = System.nanoTime();
        for (JsonNode step : ordered) {
            TimeUnit.NANOSECONDS.sleep(begin + TimeUnit.MILLISECONDS.toNanos(offset(step)) - System.nanoTime());
            if (step.has("client")) {
                perform(step, false);
            } else {
                Threads.daemon(racers.track(() -> perform(step, false))).start();
            }
        }
    }

    private static int offset(JsonNode step) {
        return Json.millis(step.path("at"), 0);
    }

    /** Settled: everything is quiet on two looks in a row, and nothing began between them. */
    private void settle() throws Exception {
        Threads.await("a step to settle", () -> {
            long before = progress();
            return isQuiet() && isQuiet() && progress() == before;
        });
    }

    private boolean isQuiet() throws Exception {
        boolean quiet = racers.isIdle() && ensemble.isQuiet();
        for (Client client : clients.values()) {
            quiet = quiet && client.isQuiet();
        }
        return quiet;
    }

    private long progress() {
        Log log = ensemble.log;
        return log.lastZxid() + log.requests.get() + log.notifications.get()
                + clients.values().stream().mapToLong(client -> client.application().activity.begun()).sum();
    }
}
