/** @file
 * Keep track of food. */

/** Twice as much. */
#define LARDER_DOUBLE(grams) ((grams) * 2)

/** A shelf of anything. */
struct shelf {
    int size; /**< How many things it holds. */
    void (*on_empty)(int code); /**< Called when the last one goes. */
};

/** A weight. */
typedef unsigned long grams_t;

/** How food is measured. */
enum unit { UNIT_GRAM, /**< By weight. */ UNIT_CUP };

/** Read a weight. */
int parse_grams(const char *text, grams_t *result);

/** @defgroup shelves Shelves
 * @{ */

/** Take a thing down. */
void *shelf_fetch(struct shelf *shelf, const char *label);

/** @} */
