// Refusals as values, for a game that is built without exceptions.
#pragma once

#include <samestep/error.hpp>

#include <optional>
#include <type_traits>
#include <variant>

namespace samestep {

namespace detail {
/// It is compiled with the library, and so can catch.
std::optional<Error> catchError(void (*call)(void* context), void* context);
}  // namespace detail

/// What a call returned, or the `Error` that it threw.
template <class T>
class [[nodiscard]] Result {
public:
    /// Of a call that succeeded.
    explicit Result(T value) : content_(std::in_place_index<0>, std::move(value)) {}
    /// Of one that was refused.
    explicit Result(Error error) : content_(std::in_place_index<1>, std::move(error)) {}

    /// Whether the call succeeded.
    explicit operator bool() const { return content_.index() == 0; }
    /// What it returned, if it succeeded.
    T& operator*() { return *std::get_if<0>(&content_); }
    /// The same.
    T* operator->() { return std::get_if<0>(&content_); }
    /// Why it was refused, if it was.
    const Error& error() const { return *std::get_if<1>(&content_); }

private:
    std::variant<T, Error> content_;
};

/// Runs `call`, which uses the library, and returns its value or its refusal:
///
///     auto replay = attempt([&] { return Replay::open(path); });
///     if (!replay) log(replay.error().what());
///
/// Without exceptions, a refusal skips the destructors of what `call` itself has made. So build the arguments outside.
template <class Call>
auto attempt(const Call& call) {
    using Returned = std::decay_t<decltype(call())>;
    using Value = std::conditional_t<std::is_void_v<Returned>, std::monostate, Returned>;
    struct Context {
        const Call* call;
        std::optional<Value> value;
    } context{&call, {}};
    std::optional<Error> error = detail::catchError(
        [](void* pointer) {
            Context& own = *static_cast<Context*>(pointer);
            if constexpr (std::is_void_v<Returned>)
                (*own.call)(), own.value.emplace();
            else
                own.value.emplace((*own.call)());
        },
        &context);
    return error ? Result<Value>(std::move(*error)) : Result<Value>(std::move(*context.value));
}

}  // namespace samestep
