// Commands from their bytes.
#pragma once

#include "core/src/world/members.hpp"

#include <tuple>

namespace samestep::core {

template <auto Function, Number R, class Result, class Part, class... Parameters>
void decodeAndRun(Host<R>& host, ByteReader& reader, const ShapeLibrary* shapes,
                  Result (* /*signature*/)(Part&, Parameters...)) {
    std::tuple<typename Held<std::remove_cvref_t<Parameters>>::Type...> held{};
    std::apply(
        [&](auto&... arguments) {
            Decoder<R>(reader, host.writing().caches.shapes, shapes).readAll(arguments...);
            if (reader.remaining() != 0) throw Error(ErrorCode::BadData, "a command goes on past its end");
            run<Function>(host, arguments...);
        },
        held);
}

}  // namespace samestep::core

namespace samestep {

template <Number R>
void World<R>::applyEncoded(ByteSpan command, const ShapeLibrary* shapes) {
    const StrictFloatScope strict;
    ByteReader reader(command);
    const std::string name = reader.text();
    if (name == duringCommand) {
        host_->writing();
        host_->betweenSteps();
        std::string capability = reader.text();
        const ByteSpan inner = reader.raw(reader.remaining());
        host_->deferred.push_back({std::move(capability), Bytes(inner.begin(), inner.end()), shapes});
        return;
    }
    // The list of capabilities must stay as it is while a step goes through it.
    if (name == "declareCapability") host_->betweenSteps();
    const bool known = allCommands<R>.any([&]<auto Function>(const Command<Function>& entry) {
        if (entry.name == name) decodeAndRun<Function>(*host_, reader, shapes, Function);
        return entry.name == name;
    });
    if (!known)
        throw Error(ErrorCode::Incompatible, "this version has no command '" + name.substr(0, limits::nameBytes) + "'");
}

}  // namespace samestep
