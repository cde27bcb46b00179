#pragma once

#include "core/src/commands/codec.hpp"
#include "core/src/commands/command_list.hpp"
#include "core/src/host.hpp"

namespace samestep::core {

/// Applies a command and then, if it was not refused, tells the observers.
template <auto Function, Number R, class... Arguments>
auto run(Host<R>& host, const Arguments&... arguments) {
    const StrictFloatScope strict;
    Simulation<R>& sim = host.writing();
    const auto log = [&] {
        constexpr std::string_view name = commandList<R>.template nameOf<Function>();
        if (!host.beginLog(name)) return;
        Encoder<R>(host.encoded).writeAll(arguments...);
        host.endLog();
    };
    if constexpr (std::is_void_v<decltype(Function(sim, arguments...))>) {
        Function(sim, arguments...);
        log();
    } else {
        auto result = Function(sim, arguments...);
        log();
        return result;
    }
}

}  // namespace samestep::core
