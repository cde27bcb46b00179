// Going back in time, and taking a world's state and history elsewhere.
#pragma once

#include <samestep/input.hpp>
#include <samestep/number.hpp>
#include <samestep/types.hpp>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace samestep {

namespace core {
struct SnapshotData;
}

/// A world's state, in memory, for that world alone. Snapshots share whatever did not change between them and can
/// be restored in any order, any number of times. Copy and destroy them on the thread that uses the world.
class Snapshot {
public:
    /// False until something is saved into it.
    explicit operator bool() const { return data_ != nullptr; }
    /// The tick at which it was saved.
    Tick tick() const;

private:
    template <Number R>
    friend class World;
    std::shared_ptr<core::SnapshotData> data_;
};

/// What a restore did to the set of bodies, in order of creation. Valid until the next restore.
struct BodyChanges {
    /// Those that the restore brought back, and those that it took away. A handle that has passed to a body of another
    /// identity is in both.
    std::span<const BodyId> appeared, vanished;
};

/// The encodings of cooked shapes by the hash of their content. States and commands name them by that hash, so each
/// needs to be stored or sent only once.
using ShapeLibrary = std::map<std::uint64_t, Bytes>;

/// Appends the next part of a portable state, which may be empty, and returns whether more will come.
using StateWriter = std::function<bool(Bytes& out)>;

/// Is told of every change to a world, after it has happened. It may read the world but not change it.
class Observer {
public:
    virtual ~Observer() = default;

    /// Where the world puts the shapes that commands name, unless their keys are there already.
    virtual ShapeLibrary& shapes() = 0;
    /// `command` is what `World::applyEncoded` takes.
    virtual void commandApplied(ByteSpan command) = 0;
    /// Follows `commandApplied` for a command that has made `body` jump, which should not be drawn as motion.
    virtual void teleported(BodyId /*body*/) {}
    /// Comes at the end of the step, before the listeners.
    virtual void stepped(std::span<const Input> inputs) = 0;
    /// `World::play` has run a tick function to its end.
    virtual void tickEnded() {}
    /// `World::revision` is now what it was when the snapshot was saved.
    virtual void restored() = 0;
    /// After `reset` or `importState`.
    virtual void replaced() = 0;
    /// After `World::confirm`: no rollback will go before `tick`.
    virtual void confirmed(Tick tick) = 0;
};

/// The kind of an encoded command, such as "impulse".
std::string nameOfCommand(ByteSpan command);

/// What a portable state says of itself.
struct StateInfo {
    /// Those of the library that wrote it.
    std::uint32_t formatVersion = 0, simulationVersion = 0;
    /// The only one that can import it.
    NumberPath path = NumberPath::Fixed;
    /// The world's, when it was exported.
    Tick tick = 0;
    /// The world's, when it was exported.
    Hash hash = 0;
};

/// Describes a portable state of any simulation version. Throws `Error` if it is damaged.
StateInfo inspectState(ByteSpan state);

/// One field that two states disagree on.
struct Difference {
    /// The name of the body that the field belongs to, "#" and its slot if it has none, or empty.
    std::string body;
    /// The record, such as "contacts[12]".
    std::string record;
    /// Such as "position.x".
    std::string field;
    /// The two values as text.
    std::string first, second;
    /// The two values as raw bits.
    std::uint64_t firstBits = 0, secondBits = 0;
};

/// Where two portable states of one number path differ, the bodies' motion first. It stops after `maxDifferences`.
std::vector<Difference> diffStates(ByteSpan first, ByteSpan second, std::size_t maxDifferences = 1);

}  // namespace samestep
