// Keeps a sorted list that has every pair of solid colliders whose bounds overlap, whose filters agree and of which one
// is awake.
//
// The exception is a crowd, such as thousands of bodies on one spot: see crowds.cpp.
//
// It has others too, and which those are depends on its history. So nothing may follow from a pair being listed.
#pragma once

#include <samestep/body.hpp>

#include "core/src/store/links.hpp"
#include "solver/src/broad_phase/tree.hpp"
#include "solver/src/workers.hpp"

#include <span>

namespace samestep::core {

using solver::IntBox;

/// A collider, as the loop over all pairs needs it: one cache line.
struct alignas(64) Proxy {
    /// Its bounds, grown by half the contact margin and, if its body is swept, by its path. This follows from the
    /// state alone, and decides whether a pair exists.
    IntBox tight;
    /// What the tree has. It leaves room to move.
    IntBox fat;
    /// `none` if the collider takes no part.
    std::uint32_t body = none;
    std::uint32_t serial = 0;
    bool awake = false, isStatic = false, isKinematic = false, isTrigger = false;
    /// Whether an event or a message may follow from its contacts, and whether its body has `ccd`.
    bool watched = false, ccd = false;
};

/// How many proxies have each flag, so that a step can skip what nothing asks for.
struct ProxyCounts {
    int kinematic = 0, triggers = 0, watched = 0, ccd = 0;
};

struct Candidate {
    /// The earlier collider's serial, then the later one's.
    std::uint64_t key;
    /// `earlier` is `none` once the candidate has been dropped.
    std::uint32_t earlier, later;
    /// The pair's slot in the state, if it has one. Check it against the links: a restore may have moved it.
    std::uint32_t pair;
};

class BroadPhase {
public:
    const solver::TreeKernels* kernels = nullptr;

    const Proxy& operator[](std::uint32_t collider) const { return proxies_[collider]; }
    bool has(std::uint32_t collider) const { return collider < proxies_.size() && proxies_[collider].body != none; }

    void reserve(std::uint32_t colliders) {
        proxies_.reserve(colliders);
        histories_.reserve(colliders);
        statics_.reserve(colliders);
    }
    /// It starts asleep. `fat` is ignored.
    void add(std::uint32_t collider, const Proxy& proxy, const Filter& filter);
    void remove(std::uint32_t collider);
    void setAwake(std::uint32_t collider, bool awake);
    void expectWorkers(std::uint32_t count) { finds_.resize(std::max<std::size_t>(finds_.size(), count)); }
    /// `lead` is how far it is likely to go soon. Expected workers may place different colliders at once.
    void place(std::uint32_t collider, const IntBox& tight, const std::array<std::int32_t, 3>& lead,
               std::uint32_t worker);
    /// Tells the trees of what has been placed.
    void refit();
    /// Lists a pair that has appeared in the state, whether its bounds overlap or not.
    void notePair(std::uint32_t pair);

    /// Brings the list up to date and returns it. The caller may drop or erase a pair that is not current, or
    /// that has no slot and whose fat boxes are apart.
    std::vector<Candidate>& update(const Links& pairs, const solver::Workers& workers);
    /// Returns only what the list lacks, for the caller to treat in the same way and then pass to `merge`.
    std::vector<Candidate>& findMore(const Links& pairs, const solver::Workers& workers);
    void merge(const solver::Workers& workers);

    /// False for one that was dropped, and for what is left of a collider that has gone. After a rollback its
    /// slot and its serial may both be given out again, and this time to the other collider's body.
    bool isCurrent(const Candidate& candidate) const {
        if (candidate.earlier == none) return false;
        const Proxy& a = proxies_[candidate.earlier];
        const Proxy& b = proxies_[candidate.later];
        return (a.awake || b.awake) && a.body != none && b.body != none && a.body != b.body &&
               candidate.key == keyOf(a, b);
    }

    /// False for most pairs within a crowd. Such a pair has to end, and its candidate to be dropped.
    bool admits(const Candidate& candidate) const { return crowded_.empty() || admitsInCrowd(candidate); }

    /// Appends the colliders whose fat boxes overlap `box`, in no particular order.
    void collectStatic(const IntBox& box, std::vector<std::uint32_t>& colliders) const {
        statics_.collect(box, colliders, *kernels);
    }
    void collectMovable(const IntBox& box, std::vector<std::uint32_t>& colliders) const {
        movables_.collect(box, colliders, *kernels);
    }
    const solver::Tree& staticTree() const { return statics_; }
    const solver::Tree& movableTree() const { return movables_; }
    /// Each trigger is also in one of the other two.
    const solver::Tree& triggerTree() const { return triggers_; }
    const ProxyCounts& counts() const { return counts_; }

private:
    /// A movable collider is crowded if its bounds overlap those of more than this many that it could meet.
    static constexpr std::uint32_t crowdSize = 512;
    enum class Standing : std::uint8_t { Clear, Suspected, Crowded };

    struct History {
        /// The fat box whose pairs are in the list, or an empty one if none need be.
        IntBox listed;
        bool queued = false;
        Standing standing = Standing::Clear;
        /// Here, because listing reads this record anyway.
        Filter filter;
        /// No fewer than the movable colliders with which it is listed.
        std::uint32_t neighbours = 0;
    };
    /// All that the trees need of a proxy that has outgrown its fat box. The proxy may be in another core's cache.
    struct Move {
        std::uint32_t collider;
        IntBox fat;
        bool isStatic, isTrigger;
    };
    /// Each worker has its own, on a cache line of its own.
    struct alignas(64) Finds {
        std::vector<Move> moves;
        std::vector<std::uint32_t> neighbours;
        std::vector<Candidate> candidates;
        /// Colliders with too many neighbours to list them all.
        std::vector<std::uint32_t> swamped;
    };

    static std::uint64_t keyOf(const Proxy& earlier, const Proxy& later) {
        return std::uint64_t{earlier.serial} << 32 | later.serial;
    }
    solver::Tree& treeOf(const Proxy& proxy) { return proxy.isStatic ? statics_ : movables_; }
    Candidate candidateOf(std::uint32_t a, std::uint32_t b, std::uint32_t pair) const;
    void count(const Proxy& proxy, int change);
    void enqueue(std::uint32_t collider);
    bool mayPair(std::uint32_t collider, std::uint32_t other) const;
    void findNeighbours(std::uint32_t collider, const Links& pairs, Finds& finds);
    void sortQueue();
    void find(const Links& pairs, const solver::Workers& workers);

    // crowds.cpp
    void suspect(std::uint32_t collider);
    /// Sets `others` to the tree's colliders that it may pair with and whose `box` overlaps its own. Gives up, and
    /// returns false, at more than `most`.
    bool collectPartners(std::uint32_t collider, const solver::Tree& tree, IntBox Proxy::*box, std::size_t most,
                         std::vector<std::uint32_t>& others) const;
    void suspectAround(std::span<const std::uint32_t> swamped);
    void admitAmongCrowded();
    void thinCrowds();
    bool admitsInCrowd(const Candidate& candidate) const;

    std::vector<Proxy> proxies_;
    std::vector<History> histories_;
    solver::Tree statics_, movables_, triggers_;
    ProxyCounts counts_;
    std::vector<std::uint32_t> queue_, notedPairs_;
    std::vector<std::uint64_t> sortKeys_;
    std::vector<bool> pairNoted_;
    bool anyListed_ = false;
    std::vector<Candidate> list_, found_, spare_;
    std::vector<Finds> finds_;
    /// The colliders whose standing is not clear, and those of them that are crowded.
    std::vector<std::uint32_t> suspects_, crowded_;
    /// Empty but while pairs are admitted.
    solver::Tree crowdTree_;
    /// The sorted keys of the pairs that two crowded colliders may have.
    std::vector<std::uint64_t> admitted_;
};

}  // namespace samestep::core
