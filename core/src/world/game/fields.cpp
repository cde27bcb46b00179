#include "core/src/world/game/field_layout.hpp"
#include "solver/src/shapes/geometry.hpp"

namespace samestep {
namespace {

using core::FieldLayout;

/// Reads from the front of `bytes`, and leaves the rest there.
template <class Read>
auto consume(ByteSpan& bytes, const Read& read) {
    ByteReader in(bytes);
    const auto value = read(in);
    bytes = bytes.last(in.remaining());
    return value;
}

ByteSpan consumeBlock(ByteSpan& bytes) {
    return consume(bytes, [](ByteReader& in) { return in.block(); });
}

template <Number R>
void saveShape(const CookedShape<R>& shape, Bytes& out) {
    Bytes content;
    if (shape.data() != nullptr) {
        ByteWriter(content).integer(shape.key());
        ByteWriter(content).raw(solver::encode(*shape.data()));
    }
    ByteWriter(out).block(content);
}

/// The key comes first, so that a rollback need not cook again a shape that has not changed.
template <Number R>
void loadShape(CookedShape<R>& shape, ByteSpan content) {
    ByteReader in(content);
    if (content.empty())
        shape = core::blank<CookedShape<R>>();
    else if (const auto key = in.integer<std::uint64_t>(); shape.data() == nullptr || shape.key() != key)
        shape = solver::decodeShape<R>(in.raw(in.remaining()));
}

}  // namespace

void core::addFormerField(FieldLayout& field, std::string_view name, std::shared_ptr<const FieldLayout> earlier,
                          FieldConversion convert) {
    field.formers.push_back({std::string(name), std::move(earlier), std::move(convert)});
}

std::shared_ptr<FieldLayout> Fields::describe(const Walk& walk) {
    FieldLayout holder{.type = Type::List};
    Fields describer(Mode::Describe, nullptr);
    describer.open_.push_back(&holder);
    describer.describeItem(walk);
    return std::make_shared<FieldLayout>(std::move(holder.members[0]));
}

void Fields::save(const Walk& walk, Bytes& out) {
    Fields saver(Mode::Save, &out);
    walk(saver);
}

void Fields::load(const Walk& walk, ByteSpan bytes) {
    Fields loader(Mode::Load, nullptr, bytes);
    walk(loader);
}

FieldLayout& Fields::addLayout(Type type) {
    FieldLayout& parent = *open_.back();
    const bool isMember = parent.type == Type::Record;
    if (isMember && name_.empty()) throw Error(ErrorCode::InvalidArgument, "a field of the game state has no name");
    return parent.members.emplace_back(FieldLayout{.type = type, .name = std::string(isMember ? name_ : "")});
}

FieldLayout& Fields::lastDescribed() { return open_.back()->members.back(); }

void Fields::open(Type type, std::size_t size) {
    if (open_.size() > core::deepestNesting)
        throw Error(ErrorCode::InvalidArgument, "the game state nests more than 64 deep");
    open_.push_back(&addLayout(type));
    open_.back()->size = size;
}

void Fields::describeItem(const Walk& sample) {
    sample(*this);
    save(sample, lastDescribed().defaults);
}

void Fields::close() { open_.pop_back(); }

std::uint64_t Fields::scalar(Type type, std::uint64_t bits) {
    if (mode_ == Mode::Load) return consume(in_, [type](ByteReader& in) { return core::readScalar(in, type); });
    if (mode_ == Mode::Save)
        core::writeScalar(ByteWriter(*out_), type, bits);
    else
        addLayout(type);
    return bits;
}

std::size_t Fields::length(std::size_t present) {
    const std::uint64_t size = scalar(Type::Unsigned, present);
    if (mode_ == Mode::Load && size > in_.size()) core::damagedGameState();
    return static_cast<std::size_t>(size);
}

void Fields::walk(std::string& text) {
    if (mode_ == Mode::Describe) {
        addLayout(Type::Text);
    } else if (mode_ == Mode::Save) {
        ByteWriter(*out_).text(text);
    } else {
        const ByteSpan bytes = consumeBlock(in_);
        text.assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
}

template <Number R>
void Fields::walkShape(CookedShape<R>& shape) {
    if (mode_ == Mode::Describe)
        addLayout(Type::Shape);
    else if (mode_ == Mode::Save)
        saveShape(shape, *out_);
    else
        loadShape(shape, consumeBlock(in_));
}
template void Fields::walkShape(CookedShape<Fixed>&);
template void Fields::walkShape(CookedShape<Float>&);

void Fields::walkNothing(bool isEmptyType) {
    if (mode_ != Mode::Describe)
        scalar(Type::Unsigned, 0);
    else if (!isEmptyType)
        throw Error(ErrorCode::InvalidArgument, "the game state holds a struct that lists no fields");
}

std::string_view Fields::takeName(std::string_view& list) {
    list.remove_prefix(list.find('.') + 1);
    return list.substr(0, list.find(','));
}

void Fields::refuseValue() const {
    throw Error(ErrorCode::Incompatible, "a stored value" + (name_.empty() ? "" : " of \"" + std::string(name_) + '"') +
                                             " does not fit its type");
}

}  // namespace samestep
