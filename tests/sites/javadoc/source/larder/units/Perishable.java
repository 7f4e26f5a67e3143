package larder.units;

/**
 * Marks food that goes off.
 *
 * @deprecated All food does.
 */
@Deprecated
public @interface Perishable {
    /** How long it keeps. */
    int days() default 3;
}
