#include "scene/src/body_names.hpp"

#include "scene/src/text.hpp"

#include <algorithm>
#include <charconv>

namespace samestep::scene {

void BodyNames::add(Value body, Tick tick) {
    const Value name = body.member("name");
    if (!name || name.text().empty()) return;
    const std::uint32_t instances = body.member("instances").list().size();
    Entry& entry = entries_.try_emplace(name.text(), Entry{instances, tick}).first->second;
    entry = {std::max(entry.instances, instances), std::min(entry.since, tick)};
}

BodySelector BodyNames::target(Value name, const char* noun) const {
    const std::string text(name.text());
    if (const auto entry = entries_.find(text); entry != entries_.end())
        return {text, entry->second.instances, entry->second.since};

    if (isOpen) return {text};

    // A shard, such as "vase/3".
    const std::size_t slash = text.find_last_not_of("0123456789");
    if (slash != std::string::npos && slash + 1 < text.size() && text[slash] == '/' &&
        entries_.contains(text.substr(0, slash)))
        return {text};

    const std::size_t bracket = text.rfind('[');
    const std::optional<BodySelector> all =
        bracket == std::string::npos ? std::nullopt : group(text.substr(0, bracket));
    if (!all) name.fail(unknownWord(noun, text, namesIn(entries_)));

    std::uint32_t index = 0;
    std::from_chars(text.data() + bracket + 1, text.data() + text.size(), index);
    if (index >= all->instances || text != all->name + "[" + std::to_string(index) + "]") {
        name.fail("unknown body " + inQuotes(text) + "; the instances of " + inQuotes(all->name) + " are [0] to [" +
                  std::to_string(all->instances - 1) + "]");
    }
    return {text, 0, all->since};
}

BodySelector BodyNames::one(Value name) const {
    BodySelector found = target(name);
    if (found.instances > 0) name.fail("this holds one body at each end, so name one instance");
    return found;
}

std::optional<BodySelector> BodyNames::group(std::string_view name) const {
    const auto entry = entries_.find(name);
    if (entry == entries_.end() || entry->second.instances == 0) return std::nullopt;
    return BodySelector{std::string(name), entry->second.instances, entry->second.since};
}

}  // namespace samestep::scene
