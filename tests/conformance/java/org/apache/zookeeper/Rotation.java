package org.apache.zookeeper;

import java.net.InetSocketAddress;
import java.util.Collection;
import org.apache.zookeeper.client.HostProvider;

/** The hosts in rotation from a chosen one, where the stock provider shuffles. It pauses alike (K6). */
public final class Rotation implements HostProvider {
    private static final int NONE = -1;

    private final int size;
    private volatile int current;
    private int pauseAt = NONE;
    private volatile boolean connected;

    Rotation(int size, int first) {
        this.size = size;
        current = first - 1;
    }

    public int current() {
        return current;
    }

    /** True until the SendThread has queued the Disconnected that ends a connection. */
    public boolean isConnected() {
        return connected;
    }

    @Override
    public int size() {
        return size;
    }

    /** The address is only a label for the thread's name: the wire asks for the current host. */
    @Override
    public InetSocketAddress next(long spinDelay) {
        connected = false;
        current = (current + 1) % size;
        if (pauseAt == NONE) {
            pauseAt = current;
        } else if (pauseAt == current) {
            try {
                Thread.sleep(spinDelay);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        return InetSocketAddress.createUnresolved("s" + (current + 1), 0);
    }

    @Override
    public void onConnected() {
        pauseAt = current;
        connected = true;
    }

    @Override
    public boolean updateServerList(Collection<InetSocketAddress> servers, InetSocketAddress host) {
        return false;
    }
}
