package zksim;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A delay line for one feeding thread: work comes out later, and in the order it went in. */
public final class Delay {
    private final AtomicInteger held = new AtomicInteger();
    private final ThreadPoolExecutor line =
            new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Threads::daemon);

    public void after(int millis, Runnable work) {
        if (millis == 0 && isEmpty()) {
            work.run();
            return;
        }
        long due = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        held.incrementAndGet();
        line.submit(() -> {
            TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            work.run();
            return held.decrementAndGet();
        });
    }

    public boolean isEmpty() {
        return held.get() == 0;
    }

    /** Drops what is still held. */
    public void discard() {
        line.shutdownNow();
    }
}
