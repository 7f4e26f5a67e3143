package larder;

import java.util.List;
import java.util.Optional;

/**
 * Holds items in order.
 *
 * @param <T> the kind of item
 * @since 1.0
 */
public class Shelf<T> {
    /** The most that a shelf holds. */
    public static final int LIMIT = 12;

    /** Makes an empty shelf. */
    public Shelf(String label) {}

    /**
     * Finds an item.
     *
     * @param position where it is
     * @since 1.1
     */
    public T fetch(int position) throws java.io.IOException { return null; }

    /** Adds an item. */
    public void insert(T item) {}

    /** Adds several items. */
    public void insert(int position, List<? extends T> items) {}

    public int size() { return 0; }

    /**
     * Counts the items.
     *
     * @deprecated Use size.
     */
    @Deprecated
    public int count() { return 0; }

    /** Fills a shelf. */
    @SafeVarargs
    public static <E extends Comparable<E>> Shelf<E> of(E... items) { return null; }

    /** Reads a weight. */
    public static Optional<Integer> parseGrams(String text) { return null; }

    /** Is told of changes. */
    public interface Watcher<T> {
        /** Hears of an item. */
        void added(T item);
    }
}
