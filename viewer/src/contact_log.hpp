// The contacts of all bodies, whether they ask for events or not.
#pragma once

#include "viewer/src/mark_log.hpp"

#include <set>

namespace samestep::viewer {

template <Number R>
class ContactLog {
public:
    ContactLog(const World<R>& world, Things<R>& things) : world_(world), things_(things) { frames_.beginList(); }

    /// Once for each tick, before the calls below.
    void update(const WorldChanges& changes);
    /// Marks the pairs that have begun or ceased to touch since the last call, unless the world reports them itself.
    /// With no `marks` it only takes note.
    void followPairs(MarkLog<R>* marks);
    /// How many points `keep` would store.
    std::size_t cost() { return points().size(); }
    /// Returns how many it has stored, which is none if they are as they were.
    std::size_t keep(Tick tick, BinaryStore& store);
    void write(JsonWriter& json) { json.key("contacts").literal(frames_.endList().text()); }

private:
    struct Point {
        int a, b;
        BodyId bodyA;
        Vec3<R> point, normal;
        /// A character's have none.
        std::optional<R> impulse;
        /// It pushes or has no gap, and so begins a contact. The others only make one last.
        bool firm;
    };
    struct Pair {
        std::pair<int, int> things;
        /// The one that pushes hardest.
        const Point* chief;
        double impulse;
        bool firm;
    };

    const std::vector<Point>& points();
    std::vector<Pair> pairs();

    const World<R>& world_;
    Things<R>& things_;
    std::set<BodyId> characters_;
    std::set<int> reporting_;
    std::vector<ContactPoint<R>> found_;
    std::vector<Point> points_;
    bool fresh_ = false;
    std::vector<std::pair<int, int>> touching_;
    Bytes lastKept_;
    JsonWriter frames_;
};

}  // namespace samestep::viewer
