// The words for events, in a collider's `messages` and in a trace.
#pragma once

#include <samestep/body.hpp>

#include <string_view>

namespace samestep::scene {

constexpr std::string_view nameOf(EventType type) {
    switch (type) {
        case EventType::ContactEnter: return "contactEnter";
        case EventType::ContactStay: return "contactStay";
        case EventType::ContactExit: return "contactExit";
        case EventType::TriggerEnter: return "triggerEnter";
        case EventType::TriggerExit: return "triggerExit";
        case EventType::Message: return "message";
        case EventType::LeftWorld: return "leftWorld";
        case EventType::JointBreak: return "jointBreak";
        case EventType::Damage: return "damage";
        case EventType::Break: return "break";
    }
    return "unknown";
}

}  // namespace samestep::scene
