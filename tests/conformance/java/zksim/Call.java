package zksim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.AsyncCallback.VoidCallback;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Handle;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.WatcherType;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** One call of ZooKeeper's API, made through its synchronous or its asynchronous method. */
final class Call {
    /** All but the code are null unless the call has them and the code is OK. */
    record Result(Code code, String path, String data, Stat stat, List<String> children) {}

    private static final int OK = Code.OK.intValue();

    private final Application application;
    private final Handle handle;
    private final ZooKeeper zk;
    private final JsonNode step;
    private final CompletableFuture<Result> result;
    private final String op;
    private final String path;
    private final Watcher watcher;
    private final boolean async;
    private final boolean local;

    Call(Application application, Handle handle, JsonNode step, CompletableFuture<Result> result) {
        this.application = application;
        this.handle = handle;
        this.step = step;
        this.result = result;
        zk = handle.zk;
        op = step.path("op").asText();
        path = step.path("path").asText();
        async = step.path("async").asBoolean();
        local = step.path("local").asBoolean();
        JsonNode watch = step.path("watch");
        watcher = watch.isTextual() ? application.watcher(watch.asText())
                : watch.asBoolean() ? application.watcher("default")
                                    : null;
    }

    void make() throws InterruptedException {
        Handle.LOSING.set(step.has("lose"));
        try {
            if (async) {
                start();
                handle.awaitedResults.incrementAndGet(); // Not before, as a bad path throws.
            } else {
                run();
            }
        } catch (KeeperException e) {
            finish(e.code().intValue());
        } finally {
            Handle.LOSING.remove();
        }
    }

    private void run() throws KeeperException, InterruptedException {
        switch (op) {
            case "create" -> created(OK, zk.create(path, data(step), OPEN_ACL_UNSAFE, mode(step)));
            case "setData" -> read(OK, null, zk.setData(path, data(step), version(step)));
            case "delete" -> zk.delete(path, version(step));
            case "getData" -> {
                Stat stat = new Stat();
                read(OK, zk.getData(path, watcher, stat), stat);
            }
            case "exists" -> {
                Stat stat = zk.exists(path, watcher);
                read(stat == null ? Code.NONODE.intValue() : OK, null, stat);
            }
            case "getChildren" -> listed(OK, zk.getChildren(path, watcher));
            case "multi" -> zk.multi(ops());
            case "sync" -> finish(handle.sync(application.client.serverPath(path)));
            case "addWatch" -> zk.addWatch(path, watcher, watchMode());
            case "removeWatches" -> zk.removeWatches(path, watcher, type(), local);
            case "removeAllWatches" -> zk.removeAllWatches(path, type(), local);
            default -> throw new Unplayable("the op " + op + " has no counterpart in real ZooKeeper");
        }
        if (!result.isDone()) {
            finish(OK);
        }
    }

    private void start() {
        VoidCallback done = (rc, p, c) -> finish(rc);
        switch (op) {
            case "create" ->
                zk.create(path, data(step), OPEN_ACL_UNSAFE, mode(step), (rc, p, c, name) -> created(rc, name), null);
            case "setData" -> zk.setData(path, data(step), version(step), (rc, p, c, s) -> read(rc, null, s), null);
            case "delete" -> zk.delete(path, version(step), done, null);
            case "getData" -> zk.getData(path, watcher, (rc, p, c, data, s) -> read(rc, data, s), null);
            case "exists" -> zk.exists(path, watcher, (rc, p, c, s) -> read(rc, null, s), null);
            case "getChildren" -> zk.getChildren(path, watcher, (rc, p, c, names) -> listed(rc, names), null);
            case "multi" -> zk.multi(ops(), (rc, p, c, results) -> finish(rc), null);
            case "sync" -> zk.sync(path, done, null);
            case "addWatch" -> zk.addWatch(path, watcher, watchMode(), done, null);
            case "removeWatches" -> zk.removeWatches(path, watcher, type(), local, done, null);
            case "removeAllWatches" -> zk.removeAllWatches(path, type(), local, done, null);
            default -> throw new Unplayable("the op " + op + " has no asynchronous form");
        }
    }

    private void created(int rc, String name) {
        finish(new Result(Code.get(rc), name, null, null, null));
    }

    private void read(int rc, byte[] data, Stat stat) {
        finish(new Result(Code.get(rc), null, data == null ? null : new String(data, UTF_8), stat, null));
    }

    private void listed(int rc, List<String> names) {
        finish(new Result(Code.get(rc), null, null, null, names == null ? null : names.stream().sorted().toList()));
    }

    private void finish(int rc) {
        finish(new Result(Code.get(rc), null, null, null, null));
    }

    private void finish(Result outcome) {
        if (!application.goesOn()) {
            return;
        }
        Client client = application.client;
        if (outcome.data != null) {
            client.lastRead.put(path, outcome.data);
        }
        result.complete(outcome);
        if (async) {
            client.callbacks.add(
                    new Client.Callback(("async " + op + " " + outcome.code + " " + path).strip(), null, this));
            handle.awaitedResults.decrementAndGet();
        }
    }

    private AddWatchMode watchMode() {
        return AddWatchMode.valueOf(step.required("mode").asText());
    }

    private WatcherType type() {
        return WatcherType.valueOf(step.path("type").asText("Any"));
    }

    private List<Op> ops() {
        List<Op> ops = new ArrayList<>();
        for (JsonNode part : step.required("ops")) {
            String target = part.required("path").asText();
            ops.add(switch (part.path("op").asText()) {
                case "create" -> Op.create(target, data(part), OPEN_ACL_UNSAFE, mode(part));
                case "setData" -> Op.setData(target, data(part), version(part));
                case "delete" -> Op.delete(target, version(part));
                default -> Op.check(target, version(part));
            });
        }
        return ops;
    }

    private static byte[] data(JsonNode step) {
        byte[] given = step.path("data").asText("").getBytes(UTF_8);
        byte[] padded = Arrays.copyOf(given, Math.max(given.length, step.path("padTo").asInt()));
        Arrays.fill(padded, given.length, padded.length, (byte) '.');
        return padded;
    }

    private static int version(JsonNode step) {
        return step.path("version").asInt(-1);
    }

    private static CreateMode mode(JsonNode step) {
        return CreateMode.valueOf(step.path("mode").asText("PERSISTENT"));
    }
}
