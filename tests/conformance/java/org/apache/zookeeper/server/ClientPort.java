package org.apache.zookeeper.server;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.jute.Record;
import org.apache.zookeeper.ClientCnxn;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import zksim.Log;

/** A server's usual client port, with connections that count their packets. */
public final class ClientPort extends NIOServerCnxnFactory {
    private final Log log;

    public ClientPort(Log log) {
        this.log = log;
    }

    /** How many packets have been queued on the session's connection, or -1 if it has none here. */
    public long packetsFor(long session) {
        for (ServerCnxn connection : getConnections()) {
            if (connection.getSessionId() == session && !connection.isStale()) {
                return ((Connection) connection).packets.get();
            }
        }
        return -1;
    }

    @Override
    protected NIOServerCnxn createConnection(SocketChannel socket, SelectionKey key, SelectorThread selector)
            throws IOException {
        return new Connection(socket, key, selector);
    }

    private final class Connection extends NIOServerCnxn {
        final AtomicLong packets = new AtomicLong();
        private volatile boolean askedToClose;

        Connection(SocketChannel socket, SelectionKey key, SelectorThread selector) throws IOException {
            super(ClientPort.this.zkServer, socket, key, ClientPort.this, selector);
        }

        @Override
        public void incrOutstandingAndCheckThrottle(RequestHeader header) {
            if (header.getType() != OpCode.ping) {
                log.requests.incrementAndGet();
            }
            askedToClose |= header.getType() == OpCode.closeSession;
            super.incrOutstandingAndCheckThrottle(header);
        }

        /** The events of an expiring session's own nodes race the close (X2). Here the close always wins. */
        @Override
        public int sendResponse(ReplyHeader header, Record body, String tag, String cacheKey, Stat stat, int op) {
            if (header.getXid() == ClientCnxn.NOTIFICATION_XID) {
                log.notifications.incrementAndGet();
                if (!askedToClose && log.isEnding(getSessionId())) {
                    return 0;
                }
            }
            return super.sendResponse(header, body, tag, cacheKey, stat, op);
        }

        @Override
        public void sendBuffer(ByteBuffer... packet) {
            packets.incrementAndGet();
            super.sendBuffer(packet);
        }
    }
}
