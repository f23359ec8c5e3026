package zksim;

import java.io.File;
import java.util.Map;
import java.util.TreeMap;
import org.apache.zookeeper.server.ClientPort;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.quorum.LaggingPeer;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.apache.zookeeper.server.quorum.QuorumPeer.ServerState;
import org.apache.zookeeper.server.quorum.flexible.QuorumMaj;

/** A voting member of an ensemble, with real elections and real Zab. */
final class Member extends Server {
    private static final int FAST_LEADER_ELECTION = 3;
    /** No link between servers ever goes silent here, so only a busy machine could run into this. */
    private static final int SYNC_LIMIT_MILLIS = 30_000;

    private final long id;
    private final Map<Long, QuorumServer> view;
    private final int tickTime;
    private volatile int lag;
    private volatile LaggingPeer peer;

    Member(File folder, Log log, int tickTime, long id, Map<Long, QuorumServer> view) {
        super(folder, log);
        this.id = id;
        this.view = view;
        this.tickTime = tickTime;
    }

    @Override
    void launch(FileTxnSnapLog disk, ZKDatabase memory, ClientPort clients) throws Exception {
        int limit = Math.max(2, SYNC_LIMIT_MILLIS / tickTime);
        peer = new LaggingPeer(() -> lag);
        peer.setTxnFactory(disk);
        peer.setZKDatabase(memory);
        peer.setCnxnFactory(clients);
        peer.setMyid(id);
        peer.setElectionType(FAST_LEADER_ELECTION);
        peer.setTickTime(tickTime);
        peer.setInitLimit(limit);
        peer.setSyncLimit(limit);
        peer.setQuorumListenOnAllIPs(false);
        peer.setQuorumVerifier(new QuorumMaj(new TreeMap<>(view)), false);
        peer.start();
    }

    @Override
    void halt(ClientPort clients) throws InterruptedException {
        peer.shutdown();
        peer.join();
    }

    @Override
    boolean wonElection() {
        return peer.getPeerState() == ServerState.LEADING;
    }

    @Override
    void setLag(int millis) {
        lag = millis;
    }

    @Override
    boolean lags() {
        return lag > 0 || peer.hasBacklog();
    }
}
