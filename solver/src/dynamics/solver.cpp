#include "solver/src/dynamics/solver.hpp"

#include "solver/src/dynamics/joint_words.hpp"
#include "solver/src/dynamics/wheels.hpp"
#include "support/assert.hpp"

#include <utility>

namespace samestep::solver {
namespace {

/// Fewer lanes than this are not worth handing to another thread.
constexpr std::uint32_t lanesPerWorker = 96;
/// Nor is a lighter group worth splitting.
constexpr std::uint32_t splitWeight = 2000;
/// A group of this weight has about a megabyte of batches.
constexpr std::uint32_t cachedWeight = 2500;

template <Number R>
StepContext<R> contextFor(const Settings<R>& settings, Effort effort) {
    // Contacts are springs at an eighth of the sub-step rate, and at twice that against what cannot yield. Joints are
    // less damped, so that they close quickly. A loop of them that was any stiffer would shake itself apart.
    constexpr R cycles = R(0.125), jointCycles = R(0.2);
    constexpr int damping = 10, jointDamping = 2;
    const int subSteps = fewestSubSteps << effort.level, rate = settings.tickRate * subSteps;
    SAMESTEP_ASSERT(rate <= maxSubStepRate);
    return {.settings = settings,
            .effort = effort,
            .subSteps = subSteps,
            .subStepRate = rate,
            .subStep = R(1) / rate,
            // 36 fraction bits, of which Fixed has only 32.
            .halfStep = std::same_as<R, Fixed> ? toWord(R(8) / rate, 32) : toWord(R(0.5) / rate, 0),
            .part = toWord(R(1) / subSteps, 30),
            // So a joint closes no faster at a higher rate.
            .largestError = min(R(240) / rate, 1),
            .contact = softness(cycles, damping),
            .staticContact = softness(cycles + cycles, damping),
            .joint = softness(jointCycles, jointDamping)};
}

/// Over all contacts, at one time. What they leave is left to the next sub-step.
constexpr int mostImpactPasses(Effort effort) { return effort.absorbsBlows ? 128 : 16; }

/// Memory for batches, whose types only the kernels know.
class BatchMemory {
public:
    void* reserve(std::size_t bytes) {
        const std::size_t lines = bytes / sizeof(Line) + 1;
        if (lines > size_) {
            lines_.reset(new Line[lines + lines / 2]);  // NOLINT(modernize-make-unique): that would touch every page
            size_ = lines + lines / 2;
        }
        return lines_.get();
    }

private:
    struct alignas(64) Line {
        std::byte bytes[64];
    };
    std::unique_ptr<Line[]> lines_;
    std::size_t size_ = 0;
};

/// Constraints laid out in batches, so that no colour shares a batch with another.
template <class Constraint>
struct Batches {
    std::vector<const Constraint*> lanes;
    /// The batch after each colour's last.
    std::vector<std::uint32_t> colourEnds;

    std::uint32_t count() const { return colourEnds.empty() ? 0 : colourEnds.back(); }
    void clear() {
        lanes.clear();
        colourEnds.clear();
    }
    void endBatch(std::uint32_t width) { lanes.resize((lanes.size() + width - 1) / width * width); }
    void endColour(std::uint32_t width) {
        endBatch(width);
        if (lanes.size() > std::size_t{count()} * width)
            colourEnds.push_back(static_cast<std::uint32_t>(lanes.size() / width));
    }
};

}  // namespace

/// Solves one group at a time.
template <Number R>
class alignas(64) Solver<R>::Workspace {
public:
    struct Task {
        const Problem<R>& problem;
        const Islands& islands;
        const Kernels<R>& kernels;
        StepContext<R> context;
        std::uint32_t* placeOfBody;
        IslandExponents* exponentsOfIsland;
    };

    void solve(const Task& task, std::uint32_t index, const Workers& workers) {
        const Group<R> group = layOut(task, index, workers);
        const std::uint32_t grain = lanesPerWorker / task.kernels.width;
        const auto run = [&](typename Kernels<R>::Stage stage, std::uint32_t first, std::uint32_t end) {
            workers.split(end - first, grain, [&](std::uint32_t from, std::uint32_t to, std::uint32_t /*worker*/) {
                stage(group, first + from, first + to);
            });
        };
        const auto byColour = [&](typename Kernels<R>::Stage stage, const auto& batches) {
            if (workers.count == 1) return stage(group, 0, batches.count());
            std::uint32_t first = 0;
            for (const std::uint32_t end : batches.colourEnds) run(stage, std::exchange(first, end), end);
        };
        // In reverse order, much of a large island is still in the cache.
        const auto byColourBackwards = [&](typename Kernels<R>::Stage stage, const auto& batches) {
            for (std::size_t colour = batches.colourEnds.size(); colour-- > 0;)
                run(stage, colour > 0 ? batches.colourEnds[colour - 1] : 0, batches.colourEnds[colour]);
        };
        const auto& bodies = task.kernels.bodies;
        const auto& contacts = task.kernels.contacts;
        const auto& joints = task.kernels.joints;
        const std::uint32_t bodyBatches = group.spareBody / task.kernels.width;

        const auto resolveImpacts = [&] {
            run(bodies.beginImpacts, 0, bodyBatches);
            for (int pass = 0; pass < mostImpactPasses(task.context.effort); ++pass) {
                anyImpact_.store(false, std::memory_order_relaxed);
                byColour(contacts.impact, contacts_);
                if (!anyImpact_.load(std::memory_order_relaxed)) break;
            }
            run(bodies.endImpacts, 0, bodyBatches);
        };

        run(bodies.load, 0, bodyBatches);
        wheels_.prepare(group, task.islands.vehiclesOf(index));
        run(joints.prepare, 0, joints_.count());
        run(contacts.prepare, 0, contacts_.count());
        const bool hasImpacts = anyImpact_.load(std::memory_order_relaxed);
        if (hasImpacts) resolveImpacts();
        wheels_.warmStart();
        byColour(joints.warmStart, joints_);
        byColour(contacts.warmStart, contacts_);
        for (int subStep = 0; subStep < task.context.subSteps; ++subStep) {
            if (subStep > 0) run(bodies.accelerate, 0, bodyBatches);
            wheels_.solve();
            byColour(joints.solve, joints_);
            byColour(contacts.solve, contacts_);
            run(bodies.move, 0, bodyBatches);
            wheels_.follow();
            if (hasImpacts) {
                run(contacts.beginImpacts, 0, contacts_.count());
                resolveImpacts();
            }
            byColourBackwards(joints.relax, joints_);
            byColour(contacts.relax, contacts_);
        }

        wheels_.store();
        run(joints.store, 0, joints_.count());
        run(contacts.store, 0, contacts_.count());
        run(bodies.store, 0, bodyBatches);
    }

private:
    Group<R> layOut(const Task& task, std::uint32_t index, const Workers& workers) {
        const std::uint32_t width = task.kernels.width;
        const std::span<const std::uint32_t> bodies = task.islands.bodiesOf(index);
        const auto bodyBatches = static_cast<std::uint32_t>((bodies.size() + width - 1) / width),
                   spare = bodyBatches * width;
        for (std::uint32_t place = 0; place < bodies.size(); ++place) task.placeOfBody[bodies[place]] = place;
        velocities_.resize(std::max<std::size_t>(velocities_.size(), spare + 1));
        frames_.resize(velocities_.size());
        velocities_[spare] = {};
        frames_[spare] = {};
        std::uint32_t rows = 0;
        workers.share(2, [&](std::uint32_t chore, std::uint32_t /*worker*/) {
            if (chore == 1) return chooseBlockExponents(task, index);
            colourContacts(task, index);
            rows = colourJoints(task, index);
        });
        anyImpact_.store(false, std::memory_order_relaxed);
        return {&task.problem,
                &task.context,
                bodies,
                task.placeOfBody,
                blockExponents_.data(),
                velocities_.data(),
                frames_.data(),
                spare,
                contacts_.lanes.data(),
                firstPoints_.data(),
                joints_.lanes.data(),
                joints_.count() > 0 ? batchPatterns_.data() : nullptr,
                contacts_.count(),
                joints_.count(),
                rows,
                bodyMemory_.reserve(bodyBatches * task.kernels.bodies.batchBytes),
                contactMemory_.reserve(contacts_.count() * task.kernels.contacts.batchBytes),
                pointMemory_.reserve(firstPoints_.back() * task.kernels.contacts.pointBytes),
                jointMemory_.reserve(joints_.count() * task.kernels.joints.batchBytes),
                rowMemory_.reserve(joints_.count() * task.kernels.joints.rowBytes * rows),
                task.islands.weightOf(index) > cachedWeight,
                &anyImpact_};
    }

    /// All speeds in an island have one scale: that which its largest needs.
    void chooseBlockExponents(const Task& task, std::uint32_t index) {
        const Problem<R>& problem = task.problem;
        const std::span<const std::uint32_t> bodies = task.islands.bodiesOf(index);
        const auto need = [&](std::uint32_t body, int speedExponent, int leverExponent = 0) {
            IslandExponents& blockExponent = task.exponentsOfIsland[task.islands.islandOf(body)];
            if (speedExponent > blockExponent.speed) blockExponent.speed = static_cast<std::uint8_t>(speedExponent);
            if (leverExponent > blockExponent.lever) blockExponent.lever = static_cast<std::uint8_t>(leverExponent);
        };
        for (const std::uint32_t i : task.islands.jointsOf(index)) {
            const ActiveJoint<R>& joint = problem.joints[i];
            int leverExponent = 0;
            const int speedExponent = planJoint(joint, problem, task.context, leverExponent);
            need(std::min(joint.a, joint.b), speedExponent, leverExponent);
        }
        blockExponents_.assign(bodies.size(), 0);
        if constexpr (std::same_as<R, Fixed>) {
            for (const std::uint32_t body : bodies) {
                // A body that reaches far past its radii of gyration is a lever too.
                const MassProperties<R>& massProperties = *problem.bodies[body].massProperties;
                need(body, blockExponentFor(problem.bodies[body], task.context),
                     floorLog2(massProperties.reach) - massProperties.radiusExponent);
            }
            for (const std::uint32_t i : task.islands.contactsOf(index)) {
                const ActiveContact<R>& contact = problem.contacts[i];
                need(contact.a, blockExponentFor(contact, task.context));
                if (contact.drive != none)
                    need(contact.a,
                         blockExponentFor(problem.drives[contact.drive], *problem.bodies[contact.a].massProperties) +
                             task.context.roomForTravel());
            }
            for (const std::uint32_t i : task.islands.vehiclesOf(index))
                for (const ActiveWheel<R>& wheel : wheelsOf(problem, problem.vehicles[i]))
                    need(problem.vehicles[i].body, blockExponentFor(maxComponent(abs(wheel.groundVelocity))));
            for (std::size_t place = 0; place < bodies.size(); ++place) {
                const IslandExponents blockExponent = task.exponentsOfIsland[task.islands.islandOf(bodies[place])];
                blockExponents_[place] =
                    static_cast<std::uint8_t>(std::min(blockExponent.speed + blockExponent.lever, maxBlockExponent));
            }
        }
    }

    /// Returns the most rows in any batch.
    std::uint32_t colourJoints(const Task& task, std::uint32_t index) {
        const std::span<const std::uint32_t> joints = task.islands.jointsOf(index);
        const auto count = static_cast<std::uint32_t>(joints.size());
        joints_.clear();
        if (count == 0) return 0;
        colourings_[0].reset(task.islands.bodiesOf(index).size());
        keys_.resize(count);
        patternOfJoint_.resize(count);
        patterns_.clear();
        std::uint32_t colours = 0, rows = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
            const ActiveJoint<R>& joint = task.problem.joints[joints[i]];
            const std::uint32_t first = std::min(joint.a, joint.b), second = std::max(joint.a, joint.b);
            keys_[i] =
                colourings_[0].colour(task.placeOfBody[first], task.placeOfBody[second != none ? second : first]);
            colours = std::max(colours, keys_[i] + 1);
            if (i > 0 && plainlyAlike(joint, task.problem.joints[joints[i - 1]])) {
                patternOfJoint_[i] = patternOfJoint_[i - 1];
                continue;
            }
            const JointPattern pattern = patternOf(joint);
            patternOfJoint_[i] =
                static_cast<std::uint32_t>(std::find(patterns_.begin(), patterns_.end(), pattern) - patterns_.begin());
            if (patternOfJoint_[i] == patterns_.size()) patterns_.push_back(pattern);
            rows = std::max<std::uint32_t>(rows, pattern.count);
        }
        const auto kinds = static_cast<std::uint32_t>(patterns_.size());
        sorted_.fill(count, colours * kinds, [&](std::uint32_t i) { return keys_[i] * kinds + patternOfJoint_[i]; });
        batchPatterns_.clear();
        for (std::uint32_t key = 0; key < colours * kinds; ++key) {
            for (const std::uint32_t i : sorted_[key]) joints_.lanes.push_back(&task.problem.joints[joints[i]]);
            joints_.endBatch(task.kernels.width);
            batchPatterns_.resize(joints_.lanes.size() / task.kernels.width, &patterns_[key % kinds]);
            if (key % kinds == kinds - 1) joints_.endColour(task.kernels.width);
        }
        return rows;
    }

    /// Contacts with what cannot yield have colours of their own and come last, so that they are met exactly.
    /// Within a colour, those with as many points go together.
    void colourContacts(const Task& task, std::uint32_t index) {
        const std::span<const std::uint32_t> contacts = task.islands.contactsOf(index);
        const std::uint32_t count = static_cast<std::uint32_t>(contacts.size()), width = task.kernels.width;
        for (Colouring& colouring : colourings_) colouring.reset(task.islands.bodiesOf(index).size());
        keys_.resize(count);
        std::uint32_t colours = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
            const ActiveContact<R>& contact = task.problem.contacts[contacts[i]];
            const std::uint32_t isStatic = contact.b == none ? 1 : 0;
            const std::uint32_t colour = colourings_[isStatic].colour(
                task.placeOfBody[contact.a], task.placeOfBody[isStatic != 0 ? contact.a : contact.b]);
            colours = std::max(colours, colour + 1);
            keys_[i] = (colour * 2 + isStatic) * maxPoints + contact.count - 1;
        }
        sorted_.fill(count, colours * 2 * maxPoints, [&](std::uint32_t i) { return keys_[i]; });
        contacts_.clear();
        firstPoints_.assign(1, 0);
        for (std::uint32_t isStatic = 0; isStatic < 2; ++isStatic) {
            for (std::uint32_t colour = 0; colour < colours; ++colour) {
                const std::uint32_t key = (colour * 2 + isStatic) * maxPoints;
                const std::span<const std::uint32_t> members = sorted_.range(key, key + maxPoints);
                for (const std::uint32_t i : members) contacts_.lanes.push_back(&task.problem.contacts[contacts[i]]);
                contacts_.endColour(width);
                for (std::size_t first = 0; first < members.size(); first += width) {
                    const std::uint32_t last = members[std::min(first + width, members.size()) - 1];
                    firstPoints_.push_back(firstPoints_.back() + keys_[last] % maxPoints + 1);
                }
            }
        }
    }

    static constexpr std::uint32_t maxPoints = 4;

    std::vector<std::uint8_t> blockExponents_;
    std::vector<Velocities<R>> velocities_;
    std::vector<Frame<R>> frames_;
    std::array<Colouring, 2> colourings_;
    std::vector<std::uint32_t> keys_, firstPoints_;
    Buckets sorted_;
    Batches<ActiveContact<R>> contacts_;
    Batches<ActiveJoint<R>> joints_;
    WheelSolver<R> wheels_;
    std::vector<JointPattern> patterns_;
    std::vector<const JointPattern*> batchPatterns_;
    std::vector<std::uint32_t> patternOfJoint_;
    std::atomic<bool> anyImpact_{false};
    BatchMemory bodyMemory_, contactMemory_, pointMemory_, jointMemory_, rowMemory_;
};

template <Number R>
Solver<R>::Solver() = default;
template <Number R>
Solver<R>::~Solver() = default;

template <Number R>
void Solver<R>::solve(const Problem<R>& problem, const Islands& islands, const Kernels<R>& kernels,
                      const Workers& workers) {
    if (workspaces_.size() < workers.count) workspaces_ = std::vector<Workspace>(workers.count);
    placeOfBody_.resize(problem.bodies.size());
    exponentsOfIsland_.assign(islands.count(), {});
    const auto taskOf = [&](std::uint32_t group) {
        return typename Workspace::Task{problem,
                                        islands,
                                        kernels,
                                        contextFor(problem.settings, islands.effortOf(group)),
                                        placeOfBody_.data(),
                                        exponentsOfIsland_.data()};
    };

    // A group that would keep the other workers waiting is split among them, colour by colour.
    std::size_t fairShare = 0;
    for (std::uint32_t group = 0; group < islands.groupCount(); ++group) fairShare += islands.weightOf(group);
    fairShare /= workers.count;
    const auto isLarge = [&](std::uint32_t group) {
        return islands.weightOf(group) > std::max<std::size_t>(fairShare / 2, splitWeight);
    };
    for (std::uint32_t group = 0; group < islands.groupCount(); ++group) {
        if (isLarge(group)) workspaces_[0].solve(taskOf(group), group, workers);
    }
    workers.share(islands.groupCount(), [&](std::uint32_t group, std::uint32_t worker) {
        if (!isLarge(group) && !islands.effortOf(group).isKnown) workspaces_[worker].solve(taskOf(group), group, {});
    });
}

template class Solver<Fixed>;
template class Solver<Float>;

}  // namespace samestep::solver
