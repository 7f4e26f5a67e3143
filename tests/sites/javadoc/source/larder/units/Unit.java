package larder.units;

/** How food is measured. */
public enum Unit {
    /** By weight. */
    GRAMS
}
