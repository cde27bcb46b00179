// Commands from their bytes.
#include "core/src/world/run_command.hpp"

#include <tuple>

namespace samestep {
namespace {

/// What holds an argument of type T.
template <class T>
struct Held {
    using Type = T;
};
template <class T>
struct Held<std::span<const T>> {
    using Type = std::vector<T>;
};

template <auto Function, Number R, class Result, class... Parameters>
void decodeAndRun(core::Host<R>& host, ByteReader& reader, const ShapeLibrary* shapes,
                  Result (* /*signature*/)(core::Simulation<R>&, Parameters...)) {
    std::tuple<typename Held<std::remove_cvref_t<Parameters>>::Type...> held{};
    std::apply(
        [&](auto&... arguments) {
            core::Decoder<R>(reader, host.writing().caches.shapes, shapes).readAll(arguments...);
            if (reader.remaining() != 0) throw Error(ErrorCode::BadData, "a command goes on past its end");
            core::run<Function>(host, arguments...);
        },
        held);
}

}  // namespace

std::string nameOfCommand(ByteSpan command) { return ByteReader(command).text(); }

template <Number R>
void World<R>::applyEncoded(ByteSpan command, const ShapeLibrary* shapes) {
    const StrictFloatScope strict;
    ByteReader reader(command);
    const std::string name = reader.text();
    if (name == core::duringCommand) {
        host_->writing();
        host_->betweenSteps();
        std::string capability = reader.text();
        const ByteSpan inner = reader.raw(reader.remaining());
        host_->deferred.push_back({std::move(capability), Bytes(inner.begin(), inner.end()), shapes});
        return;
    }
    // The list of capabilities must stay as it is while a step goes through it.
    if (name == "declareCapability") host_->betweenSteps();
    const bool known = core::commandList<R>.any([&]<auto Function>(const core::Command<Function>& entry) {
        if (entry.name == name) decodeAndRun<Function>(*host_, reader, shapes, Function);
        return entry.name == name;
    });
    if (!known)
        throw Error(ErrorCode::Incompatible, "this version has no command '" + name.substr(0, limits::nameBytes) + "'");
}

#define SAMESTEP_INSTANTIATE(R) template void World<R>::applyEncoded(ByteSpan, const ShapeLibrary*);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
