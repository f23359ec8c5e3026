package org.apache.zookeeper.server.quorum;

import java.io.IOException;
import java.util.function.IntSupplier;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import zksim.Delay;

/**
 * A member of an ensemble that, as a follower, can apply commits late, as if its CommitProcessor had a
 * backlog. It still logs and acknowledges proposals and answers the leader's pings at once.
 */
public final class LaggingPeer extends QuorumPeer {
    private final IntSupplier lag;
    private volatile Delay backlog = new Delay();

    public LaggingPeer(IntSupplier lag) throws IOException {
        this.lag = lag;
    }

    public boolean hasBacklog() {
        return !backlog.isEmpty();
    }

    @Override
    protected Follower makeFollower(FileTxnSnapLog files) throws IOException {
        Delay commits = new Delay();
        backlog = commits;
        return new Follower(this, new FollowerZooKeeperServer(files, this, getZkDb())) {
            @Override
            protected void processPacket(QuorumPacket packet) throws Exception {
                long zxid = packet.getZxid(); // The packet object is used again.
                switch (packet.getType()) {
                    case Leader.COMMIT -> commits.after(lag.getAsInt(), () -> fzk.commit(zxid));
                    case Leader.SYNC -> commits.after(0, fzk::sync);
                    default -> super.processPacket(packet);
                }
            }

            @Override
            public void shutdown() {
                commits.discard();
                backlog = new Delay();
                super.shutdown();
            }
        };
    }
}
