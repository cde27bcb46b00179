#include "core/src/features/rules/contact_rules.hpp"

#include "core/src/bodies/checks.hpp"
#include "core/src/contacts/surfaces.hpp"

namespace samestep::core {

template <Number R>
void ContactRules<R>::listContacts() {
    const Simulation<R>& world = this->sim;
    const auto decides = [&](std::uint32_t body) {
        return world.state.bodies[body].has(BodyRecord<R>::DecidesContacts);
    };
    for (std::uint32_t i = 0; i < world.activeManifolds.size(); ++i)
        if (decides(world.activeManifolds[i].bodyA) || decides(world.activeManifolds[i].bodyB)) listed.push_back(i);
}

template <Number R>
std::span<const ContactDecision<R>> ContactRules<R>::ask(const std::function<void(PendingContact<R>&)>& rule) {
    const Simulation<R>& world = this->sim;
    decisions.clear();
    for (std::uint32_t i = 0; i < listed.size(); ++i) {
        const ActiveManifold<R>& active = world.activeManifolds[listed[i]];
        const solver::Manifold<R>& manifold = world.manifolds[active.manifold];
        const PairRecord pair = world.pairs[active.pair];
        Vec3<R> point;
        for (int each = 0; each < manifold.count; ++each)
            point += meetingPointOf(world.state, pair, manifold, each) / R(manifold.count);
        const R friction = fromWord(manifold.friction, 24), restitution = fromWord(manifold.restitution, 24);
        PendingContact<R> contact{.a = partyOf(world.state, pair.a),
                                  .b = partyAt(world, pair.b, point),
                                  .point = point,
                                  .normal = fromWords(manifold.normal, 30),
                                  .distance = fromWord(active.separation, 24),
                                  .friction = friction,
                                  .restitution = restitution};
        rule(contact);
        if (!contact.enabled || contact.friction != friction || contact.restitution != restitution ||
            contact.surfaceVelocity != Vec3<R>{})
            decisions.push_back({i, contact.enabled, contact.friction, contact.restitution, contact.surfaceVelocity});
    }
    return decisions;
}

template <Number R>
void RuleCommands<R>::decideContacts(ContactRules<R>& rules, std::span<const ContactDecision<R>> decisions) {
    Simulation<R>& sim = rules.sim;
    for (const ContactDecision<R>& decision : decisions) {
        if (decision.contact >= rules.listed.size()) refuse("contact", "is not one that the rule was asked about");
        checkRange("friction", decision.friction, 0, 100);
        checkRange("restitution", decision.restitution, 0, 1);
        checkVelocity("surfaceVelocity", decision.surfaceVelocity);
    }
    for (const ContactDecision<R>& decision : decisions) {
        ActiveManifold<R>& active = sim.activeManifolds[rules.listed[decision.contact]];
        if (active.manifold == none) continue;
        // The next tick starts from the materials again.
        sim.contacts.write(active.pair).allowance = -1;
        if (!decision.enabled) {
            const PairRecord pair = sim.pairs[active.pair];
            sim.droppedPairs.emplace_back(std::min(pair.a, pair.b), std::max(pair.a, pair.b));
            sim.impulses.write(std::exchange(active.manifold, none)) = {};
            continue;
        }
        solver::Manifold<R>& manifold = sim.manifolds.write(active.manifold);
        if (decision.friction != fromWord(manifold.friction, 24))
            manifold.friction = manifold.staticFriction = toWord(decision.friction, 24);
        manifold.restitution = toWord(decision.restitution, 24);
        if (decision.surfaceVelocity == Vec3<R>{}) continue;
        active.mayDrive = true;
        active.surfaceVelocity = static_cast<std::uint32_t>(sim.surfaceVelocities.size());
        sim.surfaceVelocities.push_back(decision.surfaceVelocity);
    }
}

template <Number R>
void ContactRules<R>::afterContacts() {
    Simulation<R>& world = this->sim;
    world.droppedPairs.clear();
    world.surfaceVelocities.clear();
    if (consult) consult();
    listed.clear();
    if (world.droppedPairs.empty()) return;
    std::sort(world.droppedPairs.begin(), world.droppedPairs.end());
    std::erase_if(world.activeManifolds, [](const ActiveManifold<R>& active) { return active.manifold == none; });
}

template struct RuleCommands<Fixed>;
template struct RuleCommands<Float>;
template struct ContactRules<Fixed>;
template struct ContactRules<Float>;

}  // namespace samestep::core
