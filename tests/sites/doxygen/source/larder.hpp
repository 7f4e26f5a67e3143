/// @file
/// Keep track of food.

/// The most that a shelf holds.
#define LARDER_LIMIT 64

/// Everything about food.
namespace larder {

/// How food is measured.
enum class Unit {
    gram, ///< By weight.
    cup = 4
};

/// Names of foods.
using Names = std::vector<std::string>;

/// Read a weight.
/// @since 1.2
std::optional<int> parse_grams(const std::string &text);

/// Read a weight in some base.
std::optional<int> parse_grams(const char *text, int base = 10);

/// Read a weight, or fail.
/// @deprecated Use the optional one.
int grams(const char *text);

/// A shelf of anything.
///
/// It keeps things in order.
template <typename T> class Shelf {
public:
    /// A place on a shelf.
    struct Slot {
        int row; ///< From the top.
    };
    /// Make an empty shelf.
    explicit Shelf(int width);
    /// Clear it away.
    ~Shelf();
    /// Take a thing down.
    T fetch(const std::string &label) const;
    /// Put a thing up.
    ///
    /// It goes at the end.
    void insert(const std::string &label, T thing);
    int size() const;
    /// Join two shelves.
    Shelf &operator+=(const Shelf &other);
    /// Look at a thing.
    T operator()(int place) const;
    /// The usual shelf.
    static Shelf standard();
};

/// Cold things.
namespace cellar {
/// In degrees.
const int temperature = 8;
}

}
