// Characters: their records, their commands, and their two parts of a step.
#pragma once

#include <samestep/character.hpp>

#include "core/src/codec/command.hpp"
#include "core/src/contacts/feature.hpp"
#include "core/src/features/characters/record.hpp"
#include "core/src/features/characters/scratch.hpp"

namespace samestep::core {

template <Number R>
struct Characters;

// commands.cpp
template <Number R>
struct CharacterCommands {
    static BodyId addCharacter(Characters<R>& characters, const CharacterDef<R>& def);
    static void walk(Characters<R>& characters, BodyId id, const Vec3<R>& velocity);
    static void displace(Characters<R>& characters, BodyId id, const Vec3<R>& displacement);
    static bool jump(Characters<R>& characters, BodyId id, R speed);
    static void crouch(Characters<R>& characters, BodyId id, bool crouching);
    static void setUp(Characters<R>& characters, BodyId id, const Vec3<R>& up);

    static constexpr auto all =
        listOf(Command<&addCharacter>{"spawnCharacter"}, Command<&walk>{"walk"}, Command<&displace>{"displace"},
               Command<&jump>{"jump"}, Command<&crouch>{"crouch"}, Command<&setUp>{"setUp"});
};

/// Returns its place in `Characters::records`.
template <Number R>
std::uint32_t checkCharacter(const Characters<R>& characters, BodyId id);

// These take the slot of a character's body.
template <Number R>
void shoveCharacter(Characters<R>& characters, std::uint32_t body, const Vec3<R>& velocityChange);
/// For a gamepad, whose `velocity` is along the character's own axes.
template <Number R>
void steerCharacter(Characters<R>& characters, std::uint32_t body, const Vec3<R>& velocity);
/// Turns it about its feet. `up` is a unit vector.
template <Number R>
void tiltCharacter(Characters<R>& characters, std::uint32_t body, const Vec3<R>& up);
/// Its walking comes on top.
template <Number R>
void launchCharacter(Characters<R>& characters, std::uint32_t body, const Vec3<R>& velocity);
/// After it has been put somewhere: stops it, and looks for ground under its feet.
template <Number R>
void placeCharacter(Characters<R>& characters, std::uint32_t body);
template <Number R>
void forgetCharacter(Characters<R>& characters, std::uint32_t body);

/// Lets characters and the dynamic bodies that they touch act on each other.
template <Number R>
void braceCharacters(Characters<R>& characters);
template <Number R>
void planMove(const Characters<R>& characters, PlannedMove<R>& plan, CharacterScratch<R>& scratch);
template <Number R>
void moveCharacters(Characters<R>& characters);
template <Number R>
void validateCharacters(const Characters<R>& characters, Validation<R>& validation);

template <Number R>
struct Characters final : Feature<R> {
    explicit Characters(Simulation<R>& owner) : Feature<R>(owner) {}

    static constexpr auto commands() { return CharacterCommands<R>::all; }

    void bodyRemoved(std::uint32_t body) override {
        if (isCharacter(this->sim.state, body)) forgetCharacter(*this, body);
    }
    void bodyTeleported(std::uint32_t body) override {
        if (isCharacter(this->sim.state, body)) placeCharacter(*this, body);
    }
    void characterPushed(std::uint32_t body, const Vec3<R>& change) override { shoveCharacter(*this, body, change); }
    void characterLaunched(std::uint32_t body, const Vec3<R>& velocity) override {
        launchCharacter(*this, body, velocity);
    }
    void afterContacts() override { braceCharacters(*this); }
    void afterMoving() override { moveCharacters(*this); }
    void validate(Validation<R>& validation) const override { validateCharacters(*this, validation); }

    Table<CharacterRecord<R>> records{"characters", this->sim.store, Rank::Motion};
    CharacterScratch<R> scratch;
    Moves<R> moves;
};

}  // namespace samestep::core
