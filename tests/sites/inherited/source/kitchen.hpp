/// Things that stand in a kitchen.
namespace kitchen {

/// Has a label.
struct Labelled {
    /// Reads the label.
    const char *label() const;
};

/// Draws power.
class Appliance : public Labelled {
public:
    /// Pulls the plug.
    void unplug();
    /// Stops everything.
    virtual void reset();
};

/// Holds things of one kind.
template <typename T> class Vessel {
public:
    /// Takes one thing out.
    T pour();
};

/// Counts down.
class Timer : public Appliance {
public:
    /// Begins to count.
    void start(int seconds);
    /// Goes back to zero.
    void reset() override;
};

/// Has no members of its own.
class EggTimer : public Timer {};

/// Boils water.
class Kettle : public Appliance, public Vessel<Timer> {
public:
    /// Says when it is done.
    Timer timer;
    /// @brief Stands in for the timer.
    ///
    /// It is kept in a drawer.
    const EggTimer *spare;
    /// Holds more timers.
    Vessel<Timer> drawer;
};

/// Has only what it inherits.
class TravelKettle : public Kettle {};

/// Another word for a timer.
using Alarm = Timer;

}

/// Could be C, if it had no heir.
struct Point {
    /// From the left.
    int across;
};

/// A point with a colour.
struct Dot : Point {};
