// Makes the table of kernels for one policy.
#if defined(SAMESTEP_KERNELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_KERNELS_INL_H
#undef SAMESTEP_KERNELS_INL_H
#else
#define SAMESTEP_KERNELS_INL_H
#endif

#include "solver/src/broad_phase/tree-inl.h"
#include "solver/src/dynamics/bodies-inl.h"
#include "solver/src/dynamics/contacts-inl.h"
#include "solver/src/dynamics/joints-inl.h"
#include "solver/src/kernels/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace samestep::solver::HWY_NAMESPACE {

template <class Batch, auto Storage, auto Member, Number R>
void forBatches(const Group<R>& group, std::uint32_t begin, std::uint32_t end) {
    auto* batches = static_cast<Batch*>(group.*Storage);
    for (std::uint32_t batch = begin; batch < end; ++batch) (batches[batch].*Member)(group, batch);
}

template <class P>
void relaxJoints(const Group<typename P::R>& group, std::uint32_t begin, std::uint32_t end) {
    while (end-- > begin) static_cast<JointBatch<P>*>(group.jointBatches)[end].relax(group, end);
}

template <class P>
struct KernelsOf {
    using R = typename P::R;
    using Bodies = BodyBatch<P>;
    using Contacts = ContactBatch<P>;
    using Joints = JointBatch<P>;

    template <auto Member>
    static constexpr typename Kernels<R>::Stage onBodies = forBatches<Bodies, &Group<R>::bodyBatches, Member, R>;
    template <auto Member>
    static constexpr typename Kernels<R>::Stage onContacts = forBatches<Contacts, &Group<R>::contactBatches, Member, R>;
    template <auto Member>
    static constexpr typename Kernels<R>::Stage onJoints = forBatches<Joints, &Group<R>::jointBatches, Member, R>;

    static constexpr Kernels<R> named(const char* name) {
        return {name,
                P::width,
                {collectItems<typename P::Ops>, chooseChild<typename P::Ops>},
                {sizeof(Bodies), onBodies<&Bodies::load>, onBodies<&Bodies::accelerate>, onBodies<&Bodies::move>,
                 onBodies<&Bodies::beginImpacts>, onBodies<&Bodies::endImpacts>, onBodies<&Bodies::store>},
                {Contacts::bytes(), sizeof(PointRow<P>), onContacts<&Contacts::prepare>,
                 onContacts<&Contacts::warmStart>, onContacts<&Contacts::solve>, onContacts<&Contacts::relax>,
                 onContacts<&Contacts::beginImpacts>, onContacts<&Contacts::impact>, onContacts<&Contacts::store>},
                {Joints::bytes(), Joints::rowBytes(), onJoints<&Joints::prepare>, onJoints<&Joints::warmStart>,
                 onJoints<&Joints::solve>, relaxJoints<P>, onJoints<&Joints::store>}};
    }
};

}  // namespace samestep::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
