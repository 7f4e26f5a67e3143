/** Ways to measure. */
package larder.units;
