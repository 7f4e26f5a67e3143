/// @file
/// Things to keep food in.

/// @defgroup keeping Keeping
/// Ways to keep food.

/// A jar of anything.
template <typename T> class Jar {
public:
    /// Say how heavy it is.
    ///
    /// The lid counts.
    int weight();
    /// Say how full it is.
    ///
    /// From 0 to 1.
    double level() const;
    /// Make one.
    ///
    /// It is empty.
    Jar();
    /// Stir it.
    ///
    /// Gently.
    void operator()();
    /// What it holds.
    ///
    /// One thing only.
    T content;
    /// Close it.
    /// @ingroup keeping
    bool seal(int turns);
};

template <typename T> int Jar<T>::weight() { return 0; }
template <typename T> double Jar<T>::level() const { return 0; }
template <typename T> Jar<T>::Jar() {}
template <typename T> void Jar<T>::operator()() {}

/// Cold things.
namespace cellar {
/// A barrel.
class Cask {
public:
    /// A hole in it.
    struct Tap {
        /// Let it run.
        /// @ingroup keeping
        void open();
    };
    /// @addtogroup keeping
    /// @{

    /// Make a cask.
    Cask(int litres);
    /// Fill it up.
    void fill(int litres);
    /// In years.
    int age;
    /// What it is made of.
    enum Wood { oak, /**< The usual. */ ash };
    /// A volume.
    typedef int Litres;
    /// Compare two.
    bool operator<(const Cask &other) const;
    /// @}
};
/// Let the air in.
/// @ingroup keeping
void air(int hours);
/// Where it is cold.
/// @ingroup keeping
enum class Place { floor, /**< Low. */ rack };
}

/// An amount of food.
struct Portion {
    /// How much.
    union Amount {
        int grams; ///< By weight.
        double cups; ///< By volume.
    } amount; ///< The amount.
    /// When it is due.
    union {
        int day; ///< Of the year.
        /// In a week.
        ///
        /// From Monday.
        char weekday;
        short week;
    };
    /// Its price.
    union {
        int cents; ///< In coins.
        /// In kind.
        ///
        /// Fresh ones.
        long eggs;
        struct { int owed; /**< On the slate. */ } credit; ///< Later.
    } price;
};
