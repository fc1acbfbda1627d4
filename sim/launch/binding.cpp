#include "sim/launch/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "isa/numbers/values.hpp"
#include "sim/launch/invention.hpp"

namespace aicsim::sim {
namespace {

using isa::Type;
using Field = InputKey::Field;

// Enough for a tiling record, however it is read; a long list is varied as a whole.
constexpr uint64_t kVariedBytesPerBuffer = 512;
constexpr uint64_t kLeastCountedBytes = 2;

// Bytes and bit patterns may stand for anything, and NumPy has no bfloat16 or float8 of its own.
bool may_stand_for(const NpyHeader& header, Type wanted) {
    if (header.type == wanted || header.type == Type::U8) return true;
    if (header.element_bytes != isa::size_of(wanted)) return false;
    if (!header.type) return true;
    if (isa::is_float(*header.type)) return false;
    return !isa::is_float(wanted) || !isa::is_signed_integer(*header.type) || header.element_bytes < 4;
}

}  // namespace

Binding::Binding(const Signature& signature, const Inputs& inputs, models::GlobalMemory& gm, Rank rank)
    : signature_(signature),
      inputs_(inputs),
      gm_(gm),
      rank_(rank),
      buffers_(signature.slots.size()),
      bytes_consulted_(signature.slots.size()) {
    for (size_t slot = 0; slot < buffers_.size(); ++slot) {
        if (const auto file = inputs.files.find(slot); file != inputs.files.end()) {
            if (file->second != kNullPointer)
                buffers_[slot] = &load(slot, path_for_rank(file->second, rank.number));
        } else if (is_context(slot)) {
            if (!has_peers())
                throw std::runtime_error(
                    fmt::format("`{}={}` needs --ranks", signature.slots[slot].name, kCommContext));
            buffers_[slot] = rank.context;
        } else if (!is_scalar(slot) && signature.slots[slot].kind != Slot::Kind::Unseen &&
                   signature.slots[slot].kind != Slot::Kind::Record) {
            buffers_[slot] = &invent(slot);
        }
    }
    // One that was invented at its first use would not lie at the same distance from each rank's window.
    bool precedes_seen = false;
    for (size_t slot = buffers_.size(); has_peers() && slot-- > 0;) {
        const bool is_unseen = signature.slots[slot].kind == Slot::Kind::Unseen;
        if (is_unseen && precedes_seen && !is_scalar(slot)) word(slot);
        precedes_seen |= !is_unseen;
    }
    for (const InputKey& key : inputs.addresses) {
        const auto filler = [](Type type, uint64_t offset, std::span<std::byte> bytes) {
            invent_bytes({}, 0, type, offset, bytes);
        };
        pointees_[key] = key.field == Field::Value ? buffers_[key.slot]
                                                   : &gm_.invent(key_name(signature, key), {}, filler);
    }
}

bool Binding::is_context(size_t slot) const {
    const auto given = inputs_.by_rank.find(slot);
    if (given != inputs_.by_rank.end()) return given->second == kCommContext;
    return has_peers() && signature_.slots[slot].kind == Slot::Kind::PeerContext &&
           !inputs_.files.contains(slot);
}

bool Binding::is_set_by_rank(size_t slot) const {
    return inputs_.by_rank.contains(slot) || signature_.slots[slot].is_in_window || is_context(slot);
}

std::string Binding::name_of(size_t slot) const {
    const std::string& name = signature_.slots[slot].name;
    return has_peers() ? fmt::format("{} (rank {})", name, rank_.number) : name;
}

const models::Buffer& Binding::load(size_t slot, const std::string& path) {
    const Slot& wanted = signature_.slots[slot];
    const auto placed = inputs_.arrays.find(slot);
    const bool is_placed = placed != inputs_.arrays.end();
    const NpyHeader& header = headers_[slot] = is_placed ? placed->second.header : read_npy_header(path);
    if (wanted.kind != Slot::Kind::Scalar && wanted.type && !may_stand_for(header, *wanted.type)) {
        throw std::runtime_error(fmt::format("argument `{}` points to {}, but {} holds {}", wanted.name,
                                             isa::name(*wanted.type), path,
                                             header.type ? isa::name(*header.type) : header.descr));
    }
    if (is_placed && placed->second.mirrored) {
        const std::span<std::byte> whole = *placed->second.mirrored;
        offsets_[slot] = static_cast<std::byte*>(placed->second.data) - whole.data();
        return mirrors_.try_emplace(whole.data(), gm_, wanted.name, whole).first->second.buffer();
    }
    if (is_placed) {
        const models::Buffer* same = gm_.owner(reinterpret_cast<uintptr_t>(placed->second.data));
        return same != nullptr
                   ? *same
                   : gm_.adopt(wanted.name, placed->second.data, header.bytes(), placed->second.guard_bytes);
    }
    return load_npy(gm_, name_of(slot), path, header);
}

const models::Buffer& Binding::invent(size_t slot) {
    const auto filler = [this, slot](Type type, uint64_t offset, std::span<std::byte> bytes) {
        if (signature_.slots[slot].is_in_window && inputs_.find({slot, Field::Fill}) == nullptr)
            return static_cast<void>(std::ranges::fill(bytes, std::byte{}));
        if (const Slot& own = signature_.slots[slot]; own.contents || !own.fields.empty())
            return fill_struct(inputs_, slot, own.contents.value_or(std::vector<std::byte>()), offset, bytes);
        // Bytes that only tiles read are quantised data, and steer nothing.
        if (isa::size_of(type) > 1) consult({slot, Field::Fill});
        invent_bytes(inputs_, slot, type, offset, bytes);
        place_addresses(inputs_, slot, offset, bytes,
                        [this](const InputKey& key) { return pointees_.at(key)->address; });
    };
    const Number* bytes = inputs_.find({slot, Field::Bytes});
    const Slot& wanted = signature_.slots[slot];
    return gm_.invent(name_of(slot), wanted.kind == Slot::Kind::Scalar ? std::nullopt : wanted.type, filler,
                      bytes != nullptr ? bytes->integer : std::nullopt);
}

bool Binding::is_scalar(size_t slot) const {
    if (inputs_.files.contains(slot) || inputs_.addresses.contains({slot}) || is_context(slot)) return false;
    return signature_.slots[slot].kind == Slot::Kind::Scalar || inputs_.find({slot}) != nullptr;
}

uint64_t Binding::word(size_t slot) {
    if (is_scalar(slot)) {
        const Number number =
            inputs_.by_rank.contains(slot) ? Number::of(rank_.number) : inputs_.scalar(signature_, slot);
        const Type type = signature_.slots[slot].type.value_or(Type::I64);
        if (isa::is_float(type)) return number.bits(type);
        return number.integer ? *number.integer : number.bits(Type::F32);
    }
    if (buffers_[slot] == nullptr && !inputs_.files.contains(slot)) buffers_[slot] = &invent(slot);
    if (buffers_[slot] == nullptr) return 0;
    const auto offset = offsets_.find(slot);
    return buffers_[slot]->address + (offset != offsets_.end() ? offset->second : 0);
}

const NpyHeader* Binding::header(size_t slot) const {
    const auto found = headers_.find(slot);
    return found != headers_.end() ? &found->second : nullptr;
}

std::optional<size_t> Binding::slot_of(const models::Buffer& buffer) const {
    const auto found = std::ranges::find(buffers_, &buffer);
    return found != buffers_.end() ? std::optional<size_t>(found - buffers_.begin()) : std::nullopt;
}

void Binding::consult_bytes(size_t slot, const models::Buffer& buffer, uint64_t address, uint64_t bytes) {
    if (const Slot& own = signature_.slots[slot]; own.contents || !own.fields.empty()) {
        for (const Parameter& field : own.fields) {
            const bool is_read = field.offset - (address - buffer.address) < bytes &&
                                 bytes_consulted_[slot] < kVariedBytesPerBuffer;
            if (!own.contents && is_read &&
                consulted_.insert({slot, Field::Member, field.offset, *field.type}).second)
                bytes_consulted_[slot] += std::max<uint64_t>(field.bytes, kLeastCountedBytes);
        }
        return;
    }
    if (!buffer.type || isa::bits_of(*buffer.type) < 8 || is_set_by_rank(slot)) return;
    // What is wider than a number is a copy of a struct, and is taken word by word.
    const uint64_t width = bytes <= sizeof(uint64_t) && std::has_single_bit(bytes) ? bytes
                           : bytes % sizeof(uint32_t) == 0                         ? sizeof(uint32_t)
                                                                                   : 1;
    constexpr std::array kIntegers{Type::U8, Type::I16, Type::I32, Type::I64};
    for (uint64_t done = 0; done < bytes && bytes_consulted_[slot] < kVariedBytesPerBuffer; done += width) {
        const uint64_t offset = address + done - buffer.address;
        const bool is_element = width == isa::size_of(*buffer.type) && offset % width == 0;
        const InputKey key =
            is_element ? InputKey{slot, Field::Element, offset / width}
                       : InputKey{slot, Field::Member, offset, kIntegers.at(std::countr_zero(width))};
        consult({slot, Field::Fill});
        if (offset <= UINT32_MAX && consulted_.insert(key).second)
            bytes_consulted_[slot] += std::max(width, kLeastCountedBytes);
    }
}

std::map<size_t, Type> Binding::element_types() const {
    std::map<size_t, Type> types;
    for (size_t slot = 0; slot < buffers_.size(); ++slot) {
        if (buffers_[slot] != nullptr && buffers_[slot]->type) types[slot] = *buffers_[slot]->type;
    }
    return types;
}

// An untyped buffer takes the type of its first access.
std::set<InputKey> Binding::followed_addresses() const {
    std::set<InputKey> followed;
    for (const auto& [key, buffer] : pointees_) {
        if (buffer != nullptr && buffer->type) followed.insert(key);
    }
    return followed;
}

void Binding::write_back_arrays() const {
    std::set<const std::byte*> writable;
    for (const auto& [slot, array] : inputs_.arrays) {
        if (array.mirrored && array.is_writable) writable.insert(array.mirrored->data());
    }
    for (const auto& [start, mirror] : mirrors_) {
        if (!writable.contains(start) && mirror.has_changed()) {
            throw std::runtime_error(
                fmt::format("the kernel writes `{}`, but that array is read-only", mirror.buffer().name));
        }
    }
    for (const auto& [start, mirror] : mirrors_) mirror.write_back();
}

void Binding::check_savable(size_t slot) const {
    const std::string& name = signature_.slots[slot].name;
    if (is_scalar(slot)) throw std::runtime_error(fmt::format("cannot save `{}`: it is a scalar", name));
    if (signature_.slots[slot].kind == Slot::Kind::Record)
        throw std::runtime_error(fmt::format("cannot save `{}`: it is a struct", name));
    if (header(slot) == nullptr && inputs_.find({slot, Field::Bytes}) == nullptr) {
        throw std::runtime_error(fmt::format(
            "cannot save `{0}`: its size is unknown; give it with --arg {0}=FILE.npy or --arg {0}.bytes=N",
            name));
    }
}

void Binding::save(size_t slot, const std::string& path, const std::vector<uint64_t>& shape) {
    const auto* data = reinterpret_cast<const std::byte*>(word(slot));
    const models::Buffer& buffer = *buffers_[slot];
    gm_.touch({isa::Space::Gm, buffer.address, *buffer.size}, Type::U8);
    if (const NpyHeader* given = header(slot)) return write_npy(path, *given, data);
    NpyHeader invented = NpyHeader::flat(buffer.type, *buffer.size);
    if (!shape.empty()) invented.shape = shape;
    write_npy(path, invented, data);
}

}  // namespace aicsim::sim
