package cellar;

/** A place for bottles. */
public abstract class Store<T extends Comparable<T>> implements Stock<T> {
    /** Counts the places. */
    public int size() { return 0; }
}
