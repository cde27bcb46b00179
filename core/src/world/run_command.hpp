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
        sim.caches.shapes.prune();
        host.newRevision();
        host.tellObservers([&](Observer& observer) {
            host.encoded.clear();
            ByteWriter(host.encoded).text(commandList<R>.template nameOf<Function>());
            Encoder<R>(host.encoded, observer.shapes()).writeAll(arguments...);
            observer.commandApplied(host.encoded);
        });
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
