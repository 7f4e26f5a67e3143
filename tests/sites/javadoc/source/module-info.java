/** Keeps track of food. */
module larder.core {
    exports larder;
    exports larder.units;
}
