package zksim;

import java.io.File;
import org.apache.zookeeper.server.ClientPort;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;

/** A server without an ensemble. */
final class Standalone extends Server {
    private static final int DEFAULT = -1;

    private final int tickTime;

    Standalone(File folder, Log log, int tickTime) {
        super(folder, log);
        this.tickTime = tickTime;
    }

    @Override
    void launch(FileTxnSnapLog disk, ZKDatabase memory, ClientPort clients) throws Exception {
        clients.startup(new ZooKeeperServer(disk, tickTime, DEFAULT, DEFAULT, DEFAULT, memory, ""));
    }

    @Override
    void halt(ClientPort clients) {
        clients.shutdown();
    }

    @Override
    boolean wonElection() {
        return true;
    }

    @Override
    void setLag(int millis) {
        if (millis > 0) {
            throw new Unplayable("only a follower can be made to lag, and this server stands alone");
        }
    }

    @Override
    boolean lags() {
        return false;
    }
}
