// What C holds by a pointer, and the rule that none of it is destroyed while something uses it.
#pragma once

#include "bindings/c/src/boundary.hpp"

#include <atomic>

namespace samestep::c {

struct Object {
    Object() = default;
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    ~Object() {
        value.reset();
        for (const Object* owner : owners) --owner->users;
    }

    void borrow(const Object& owner) {
        owners.push_back(&owner);
        ++owner.users;
    }

    std::shared_ptr<void> value;
    /// Of a value that has one.
    NumberPath path = NumberPath::Fixed;
    /// What the value refers to.
    std::vector<const Object*> owners;
    /// The objects that refer to this one, and the calls on it that are running.
    mutable std::atomic<int> users = 0;
};

template <class T>
inline constexpr std::optional<NumberPath> pathOfType{};
template <template <class> class Template, Number R>
inline constexpr std::optional<NumberPath> pathOfType<Template<R>> = pathOf<R>;

/// An object's value, for the length of one call.
template <class T>
class Use {
public:
    explicit Use(const Object* object) : object_(at(object)) {
        if (pathOfType<T>.value_or(object_.path) != object_.path)
            throw Error(ErrorCode::Incompatible, "the objects are on different number paths");
        ++object_.users;
    }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() { --object_.users; }

    T& operator*() const { return *static_cast<T*>(object_.value.get()); }

private:
    const Object& object_;
};

/// Makes the C object for a value, or for a pointer that owns one.
template <class Opaque, class T, class Value>
Opaque* adopt(Value&& value, std::initializer_list<const Object*> owners = {}) {
    auto object = std::make_unique<Opaque>();
    if constexpr (std::same_as<Value, std::unique_ptr<T>>)
        object->value = std::forward<Value>(value);
    else
        object->value = std::make_shared<T>(std::forward<Value>(value));
    object->path = pathOfType<T>.value_or(NumberPath::Fixed);
    for (const Object* owner : owners) object->borrow(*owner);
    return object.release();
}

template <class Opaque>
SsStatus destroy(Opaque* object) {
    return catchErrors([&] {
        if (object != nullptr && object->users > 0)
            throw Error(ErrorCode::WrongMoment,
                        "it is in use: end the call, or destroy the match or other object that uses it");
        delete object;
    });
}

inline NumberPath pathOfObject(const Object* object) { return at(object).path; }

/// Calls `action<R>()`.
template <class Action>
void onNumberPath(NumberPath path, const Action& action) {
    path == NumberPath::Fixed ? action.template operator()<Fixed>() : action.template operator()<Float>();
}

}  // namespace samestep::c

struct SsWorld : samestep::c::Object {};
struct SsSnapshot : samestep::c::Object {};
