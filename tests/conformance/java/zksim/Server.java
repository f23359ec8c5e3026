package zksim;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.apache.zookeeper.server.ClientPort;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.watch.IWatchManager;

/** One real server on loopback. Only its files outlive a stop. */
abstract class Server {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final File folder;
    private final Log log;
    private FileTxnSnapLog files;
    private volatile ZKDatabase database;
    private volatile ClientPort port;

    Server(File folder, Log log) {
        this.folder = folder;
        this.log = log;
    }

    abstract void launch(FileTxnSnapLog disk, ZKDatabase memory, ClientPort clients) throws Exception;

    abstract void halt(ClientPort clients) throws InterruptedException;

    abstract boolean wonElection();

    abstract void setLag(int millis);

    abstract boolean lags();

    final synchronized void start() throws Exception {
        if (!isRunning()) {
            files = new FileTxnSnapLog(folder, folder);
            database = log.database(files);
            ClientPort opened = new ClientPort(log);
            opened.configure(new InetSocketAddress(LOOPBACK, 0), 0);
            launch(files, database, opened);
            port = opened;
        }
    }

    final synchronized void stop() throws IOException, InterruptedException {
        if (isRunning()) {
            ClientPort closing = port;
            port = null;
            halt(closing);
            files.close();
        }
    }

    /** A new connection to the client port, or null if the server is down. */
    final synchronized Socket accept() throws IOException {
        try {
            return isRunning() ? new Socket(LOOPBACK, clientPort()) : null;
        } catch (ConnectException refused) {
            return null;
        }
    }

    final int clientPort() {
        return port.getLocalPort();
    }

    final boolean isRunning() {
        return port != null;
    }

    /** What serves this server's clients, or null while nothing does. */
    final ZooKeeperServer service() {
        ClientPort open = port;
        ZooKeeperServer service = open == null ? null : open.getZooKeeperServer();
        return service != null && service.isRunning() ? service : null;
    }

    final boolean hasApplied(long zxid) {
        return database.getDataTreeLastProcessedZxid() >= zxid;
    }

    final boolean knows(long session) {
        return database.getSessionWithTimeOuts().containsKey(session);
    }

    /** How many packets have been queued for a session, or -1 if it has no connection here that will last. */
    final long packetsFor(long session) {
        ClientPort open = port;
        return open != null && knows(session) ? open.packetsFor(session) : -1;
    }

    final DataTree tree() {
        return database.getDataTree();
    }

    /** The "data" or the "child" WatchManager. DataTree has accessors for the first alone. */
    final IWatchManager watchManager(String kind) throws ReflectiveOperationException {
        Field field = DataTree.class.getDeclaredField(kind + "Watches");
        field.setAccessible(true);
        return (IWatchManager) field.get(tree());
    }
}
