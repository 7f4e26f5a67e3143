/** @file
 * Tins. */

/** A tin. */
struct tin {
    /** Its size. */
    union size {
        int grams; /**< By weight. */
        double cups; /**< By volume. */
    } size; /**< The size. */
    /** When it is due. */
    union {
        int day; /**< Of the year. */
        char weekday; /**< In a week. */
    };
    /** Its price. */
    union {
        int cents; /**< In coins. */
        /** In kind.
         *
         * Fresh ones. */
        long eggs;
    } price;
};
