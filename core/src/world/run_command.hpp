#pragma once

#include "core/src/codec/codec.hpp"
#include "core/src/world/host.hpp"

namespace samestep::core {

/// The part of the engine that a command acts on.
template <class Result, class Part, class... Parameters>
Part& partFor(auto& engine, Result (* /*command*/)(Part&, Parameters...)) {
    return engine.template get<Part>();
}

/// Applies a command and then, if it was not refused, tells the observers.
template <auto Function, Number R, class... Arguments>
auto run(Host<R>& host, const Arguments&... arguments) {
    const StrictFloatScope strict;
    host.writing();
    auto& part = partFor(host.engine, Function);
    const auto log = [&] {
        constexpr std::string_view name = allCommands<R>.template nameOf<Function>();
        if (!host.beginLog(name)) return;
        Encoder<R>(host.encoded).writeAll(arguments...);
        host.endLog();
    };
    if constexpr (std::is_void_v<decltype(Function(part, arguments...))>) {
        Function(part, arguments...);
        log();
    } else {
        auto result = Function(part, arguments...);
        log();
        return result;
    }
}

}  // namespace samestep::core
