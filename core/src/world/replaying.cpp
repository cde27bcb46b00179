// Commands from their bytes.
#include "core/src/world/run_command.hpp"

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
