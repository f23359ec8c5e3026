package zksim;

/** The scenario has come to something that cannot be done to real ZooKeeper. */
@SuppressWarnings("serial")
final class Unplayable extends RuntimeException {
    Unplayable(String reason) {
        super(reason);
    }
}
