#include "core/src/store/store.hpp"

#include <algorithm>
#include <string_view>

namespace samestep::core {

void Store::add(TableBase& table) {
    auto place = tables_.begin();
    for (const TableBase* other : tables_) {
        SAMESTEP_ASSERT(std::string_view(other->name()) != table.name());
        if (other->rank() <= table.rank()) ++place;
    }
    tables_.insert(place, &table);
}

Hash Store::hash(const solver::Workers& workers) {
    constexpr std::uint32_t pagesPerPiece = 128;
    unhashed_.clear();
    for (TableBase* table : tables_) {
        for (const std::uint32_t page : table->beginHash()) unhashed_.push_back({table, page});
    }
    workers.split(static_cast<std::uint32_t>(unhashed_.size()), pagesPerPiece,
                  [this](std::uint32_t begin, std::uint32_t end, std::uint32_t /*worker*/) {
                      for (std::uint32_t i = begin; i < end; ++i) unhashed_[i].table->hashPage(unhashed_[i].index);
                  });
    Hash sum = 0;
    for (TableBase* table : tables_) sum += table->endHash();
    return sum;
}

void Store::copyFrom(const Store& other) {
    SAMESTEP_ASSERT(other.tables_.size() == tables_.size());
    for (std::size_t i = 0; i < tables_.size(); ++i) {
        const TableBase& from = *other.tables_[i];
        SAMESTEP_ASSERT(&from.layout() == &tables_[i]->layout());
        std::copy_n(from.record(0), from.size() * from.layout().recordSize, tables_[i]->overwrite(from.size()));
    }
}

}  // namespace samestep::core
