package zksim;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Starting threads, and waiting for what ZooKeeper's threads do not announce. */
final class Threads {
    private static final long PATIENCE_SECONDS = 180;
    private static final int LONGEST_NAP_MILLIS = 32;

    interface Work {
        void run() throws Exception;
    }

    private Threads() {}

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        return thread;
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        for (int nap = 1; !condition.call(); nap = Math.min(2 * nap, LONGEST_NAP_MILLIS)) {
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException("waited " + PATIENCE_SECONDS + " s for " + what);
            }
            Thread.sleep(nap);
        }
    }
}
