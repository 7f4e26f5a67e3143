package cellar;

/** A cool room. */
public class Cellar {
    /** The rack by the door. */
    public static Rack main;

    private Cellar() {}
}
