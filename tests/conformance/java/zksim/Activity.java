package zksim;

/** Counts work that is under way on other threads, and keeps the first failure in it. */
final class Activity {
    private long begun;
    private long ended;
    private Exception failure;

    synchronized void begin() {
        begun++;
    }

    synchronized void end() {
        ended++;
    }

    /** The work counts as under way from now on, and not only once a thread has taken it up. */
    Runnable track(Threads.Work work) {
        begin();
        return () -> {
            try {
                work.run();
            } catch (Exception e) {
                fail(e);
            } finally {
                end();
            }
        };
    }

    synchronized void fail(Exception e) {
        failure = failure == null ? e : failure;
    }

    synchronized boolean isIdle() throws Exception {
        if (failure != null) {
            throw failure;
        }
        return begun == ended;
    }

    synchronized long begun() {
        return begun;
    }
}
