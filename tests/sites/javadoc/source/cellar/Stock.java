package cellar;

/** Has bottles. */
public interface Stock<T> {
    /** Goes through the bottles. */
    default java.util.stream.Stream<T> stream() { return null; }
}
