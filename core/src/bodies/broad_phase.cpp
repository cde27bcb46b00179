#include "core/src/bodies/broad_phase.hpp"

#include "core/src/bodies/pair_rules.hpp"

#include <algorithm>
#include <utility>

namespace samestep::core {
namespace {

/// In steps of the grid: 6 cm of room on every side, which is given up only when it has grown to 25 cm.
constexpr std::int32_t slack = 64, mostSlack = 256;
constexpr std::uint32_t queriesPerPiece = 32, mergesPerPiece = 1024;
/// Above this many, queries are sorted by place, so that each finds its part of the tree still in the cache.
constexpr std::size_t queriesWorthSorting = 2000;

/// Of two entries for one pair, the one with a slot comes first.
bool before(const Candidate& a, const Candidate& b) { return a.key != b.key ? a.key < b.key : a.pair < b.pair; }

}  // namespace

void BroadPhase::enqueue(std::uint32_t collider) {
    if (!std::exchange(histories_[collider].queued, true)) queue_.push_back(collider);
}

void BroadPhase::count(const Proxy& proxy, int change) {
    if (proxy.isKinematic) counts_.kinematic += change;
    if (proxy.isTrigger) counts_.triggers += change;
    if (proxy.watched) counts_.watched += change;
    if (proxy.ccd) counts_.ccd += change;
}

void BroadPhase::add(std::uint32_t collider, const Proxy& proxy, const Filter& filter) {
    if (collider >= proxies_.size()) {
        proxies_.resize(collider + 1);
        histories_.resize(collider + 1);
    }
    SAMESTEP_ASSERT(!has(collider) && proxy.body != none);
    Proxy& own = proxies_[collider] = proxy;
    own.awake = false;
    own.fat = own.isStatic ? own.tight : grown(own.tight, slack);
    treeOf(own).insert(collider, own.fat, *kernels);
    if (own.isTrigger) triggers_.insert(collider, own.fat, *kernels);
    count(own, 1);
    histories_[collider].filter = filter;
    // Before the first update, whatever is awake is in the queue and will find this collider itself. So loading a
    // level makes no queries.
    histories_[collider].listed = anyListed_ ? IntBox{} : own.fat;
    if (anyListed_) enqueue(collider);
}

void BroadPhase::remove(std::uint32_t collider) {
    SAMESTEP_ASSERT(has(collider));
    treeOf(proxies_[collider]).remove(collider);
    if (proxies_[collider].isTrigger) triggers_.remove(collider);
    count(proxies_[collider], -1);
    proxies_[collider] = {};
}

void BroadPhase::setAwake(std::uint32_t collider, bool awake) {
    proxies_[collider].awake = awake;
    if (!awake) return;
    histories_[collider].listed = {};
    enqueue(collider);
}

void BroadPhase::place(std::uint32_t collider, const IntBox& tight, const std::array<std::int32_t, 3>& lead,
                       std::uint32_t worker) {
    Proxy& proxy = proxies_[collider];
    proxy.tight = tight;
    const std::int32_t longestLead = std::max({std::abs(lead[0]), std::abs(lead[1]), std::abs(lead[2])});
    if (contains(proxy.fat, tight) && contains(grown(tight, mostSlack + 2 * longestLead), proxy.fat)) return;
    proxy.fat = grown(tight, slack);
    for (int axis = 0; axis < 3; ++axis) (lead[axis] < 0 ? proxy.fat.lower : proxy.fat.upper)[axis] += lead[axis];
    finds_[worker].moves.push_back({collider, proxy.fat, proxy.isStatic, proxy.isTrigger});
}

void BroadPhase::refit() {
    for (Finds& finds : finds_) {
        for (const Move& move : finds.moves) {
            (move.isStatic ? statics_ : movables_).move(move.collider, move.fat, *kernels);
            if (move.isTrigger) triggers_.move(move.collider, move.fat, *kernels);
            enqueue(move.collider);
        }
        finds.moves.clear();
    }
}

void BroadPhase::notePair(std::uint32_t pair) {
    if (pair >= pairNoted_.size()) pairNoted_.resize(pair + 1);
    if (!pairNoted_[pair]) notedPairs_.push_back(pair);
    pairNoted_[pair] = true;
}

Candidate BroadPhase::candidateOf(std::uint32_t a, std::uint32_t b, std::uint32_t pair) const {
    if (proxies_[b].serial < proxies_[a].serial) std::swap(a, b);
    return {keyOf(proxies_[a], proxies_[b]), a, b, pair};
}

bool BroadPhase::mayPair(std::uint32_t collider, std::uint32_t other) const {
    const Proxy &a = proxies_[collider], &b = proxies_[other];
    return mayMeet(histories_[collider].filter, histories_[other].filter) && a.body != b.body && !b.isTrigger &&
           (a.awake || b.awake);
}

void BroadPhase::findNeighbours(std::uint32_t collider, const Links& pairs, Finds& finds) {
    const Proxy& proxy = proxies_[collider];
    if (proxy.body == none || proxy.isTrigger) return;
    const IntBox& listed = histories_[collider].listed;
    // A pair in the state may have drifted out of the tree's reach while it slept, and must still be ended.
    if (listed == IntBox{}) {
        pairs.forEach(collider, [&](std::uint32_t pair) {
            finds.candidates.push_back(candidateOf(pairs.endsOf(pair)[0], pairs.endsOf(pair)[1], pair));
        });
    }
    finds.neighbours.clear();
    movables_.collect(proxy.fat, finds.neighbours, *kernels, crowdSize);
    if (finds.neighbours.size() > crowdSize)
        collectPartners(collider, movables_, &Proxy::fat, proxy.isStatic ? SIZE_MAX : crowdSize, finds.neighbours);
    if (!proxy.isStatic) {
        histories_[collider].neighbours = static_cast<std::uint32_t>(finds.neighbours.size());
        if (finds.neighbours.size() > crowdSize) {
            finds.swamped.push_back(collider);
            finds.neighbours.clear();
        }
    }
    if (proxy.awake) collectStatic(proxy.fat, finds.neighbours);
    for (const std::uint32_t other : finds.neighbours) {
        if (!overlap(listed, histories_[other].listed) && mayPair(collider, other))
            finds.candidates.push_back(candidateOf(collider, other, none));
    }
}

void BroadPhase::sortQueue() {
    sortKeys_.clear();
    for (const std::uint32_t collider : queue_) {
        const Proxy& proxy = proxies_[collider];
        const std::uint64_t district = proxy.body != none ? treeOf(proxy).districtOf(collider) : 0;
        sortKeys_.push_back(district << 32 | collider);
    }
    std::sort(sortKeys_.begin(), sortKeys_.end());
    for (std::size_t i = 0; i < queue_.size(); ++i) queue_[i] = static_cast<std::uint32_t>(sortKeys_[i]);
}

void BroadPhase::find(const Links& pairs, const solver::Workers& workers) {
    expectWorkers(workers.count);
    const auto count = static_cast<std::uint32_t>(queue_.size());
    if (count > queriesWorthSorting) sortQueue();
    workers.split(count, queriesPerPiece, [&](std::uint32_t begin, std::uint32_t end, std::uint32_t worker) {
        for (std::uint32_t i = begin; i < end; ++i) findNeighbours(queue_[i], pairs, finds_[worker]);
    });
    for (const std::uint32_t collider : queue_) {
        histories_[collider].listed = proxies_[collider].fat;
        histories_[collider].queued = false;
    }
    queue_.clear();
    anyListed_ = true;

    found_.clear();
    for (const std::uint32_t pair : notedPairs_) {
        const Links::Ends ends = pairs.endsOf(pair);
        if (ends != Links::unlinked) found_.push_back(candidateOf(ends[0], ends[1], pair));
        pairNoted_[pair] = false;
    }
    notedPairs_.clear();
    for (Finds& finds : finds_) {
        found_.insert(found_.end(), finds.candidates.begin(), finds.candidates.end());
        finds.candidates.clear();
    }
    thinCrowds();
    std::sort(found_.begin(), found_.end(), [](const Candidate& a, const Candidate& b) { return before(a, b); });
    found_.erase(std::unique(found_.begin(), found_.end(),
                             [](const Candidate& a, const Candidate& b) { return a.key == b.key; }),
                 found_.end());
}

// A duplicate is kept and marked as dropped, so that each thread can work out beforehand where its output starts.
void BroadPhase::merge(const solver::Workers& workers) {
    if (found_.empty()) return;
    const auto size = static_cast<std::uint32_t>(list_.size());
    spare_.resize(size + found_.size());
    workers.split(size, mergesPerPiece, [&](std::uint32_t begin, std::uint32_t end, std::uint32_t /*worker*/) {
        auto next = std::partition_point(found_.begin(), found_.end(), [&](const Candidate& candidate) {
            return begin > 0 && candidate.key <= list_[begin - 1].key;
        });
        auto out = spare_.begin() + begin + (next - found_.begin());
        for (Candidate old : std::span(list_).subspan(begin, end - begin)) {
            for (; next != found_.end() && next->key <= old.key; ++next, ++out) {
                *out = *next;
                if (next->key != old.key) continue;
                if (out->pair == none) out->pair = old.pair;
                old.earlier = none;
            }
            *out++ = old;
        }
        if (end == size) std::copy(next, found_.end(), out);
    });
    list_.swap(spare_);
}

std::vector<Candidate>& BroadPhase::update(const Links& pairs, const solver::Workers& workers) {
    find(pairs, workers);
    merge(workers);
    return list_;
}

std::vector<Candidate>& BroadPhase::findMore(const Links& pairs, const solver::Workers& workers) {
    find(pairs, workers);
    std::erase_if(found_, [this](const Candidate& candidate) {
        const auto listed = std::partition_point(list_.begin(), list_.end(),
                                                 [&](const Candidate& other) { return other.key < candidate.key; });
        return listed != list_.end() && listed->key == candidate.key && listed->earlier != none;
    });
    return found_;
}

}  // namespace samestep::core
