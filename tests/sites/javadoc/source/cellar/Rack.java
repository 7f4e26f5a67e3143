package cellar;

/** Holds bottles on their sides. */
public class Rack extends Store<String> implements Comparable<Cellar> {
    /** Makes an empty rack. */
    public Rack() {}

    /** Makes a rack with some rows. */
    public Rack(int rows) {}

    /** Counts the bottles. */
    public int size() { return 0; }

    /** Lists labels with some text between them. */
    public static String join(Iterable<?> labels, String separator) { return ""; }

    /** Lists an array of labels. */
    public static String join(Object[] labels, String separator) { return ""; }

    /** Lists labels with a character between them. */
    public static String join(Iterable<?> labels, char separator) { return ""; }

    /** Lists labels with nothing between them. */
    public static String join(String... labels) { return ""; }

    /** Says whether it fits. */
    public int compareTo(Cellar cellar) { return 0; }
}
