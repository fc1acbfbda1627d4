// The classes that BEGIN_TILING_DATA_DEF makes. Each lays its fields out as C++ does, and can spell itself as
// the struct that the kernel reads.
#pragma once

#include <algorithm>
#include <type_traits>

#include "aicsim/ascend_c/host/definition.hpp"

namespace optiling {

class TilingDef {
public:
    [[nodiscard]] size_t GetDataSize() const {
        return (bytes_.size() + kStructAlignment - 1) / kStructAlignment * kStructAlignment;
    }

    void SaveToBuffer(void* buffer, size_t capacity) const {
        if (bytes_.size() > capacity) return;
        if (!bytes_.empty()) std::memmove(buffer, data(), bytes_.size());
        for (const Field& field : fields_) {
            if (field.is_struct)
                inner(field).SaveToBuffer(static_cast<char*>(buffer) + field.offset, capacity - field.offset);
        }
    }

    // From now on the fields lie there.
    void SetDataPtr(void* buffer) {
        outside_ = static_cast<char*>(buffer);
        for (const Field& field : fields_) {
            if (field.is_struct) inner(field).SetDataPtr(outside_ + field.offset);
        }
    }

    [[nodiscard]] bool aicsim_register(const char* user) const {
        describe();
        aicsim_operator_registry()->struct_names[user] = name_;
        return true;
    }

protected:
    explicit TilingDef(const char* name) : name_(name) {}

    // Each gives the field's offset.
    template <class T>
    size_t add_numbers(const char* name, size_t count, bool is_array) {
        return add({name, spelling_of<T>(), is_array ? count : 0}, sizeof(T) * count, alignof(T));
    }
    size_t add_struct(const char* name, const TilingDef& member) {
        const ptrdiff_t distance =
            reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(this);
        const size_t bytes =
            (member.bytes_.size() + member.alignment_ - 1) / member.alignment_ * member.alignment_;
        return add({name, member.name_, 0, true, distance}, bytes, kStructAlignment);
    }

    template <class T>
    [[nodiscard]] T* at(size_t offset) const {
        return reinterpret_cast<T*>(data() + offset);
    }

private:
    static constexpr size_t kStructAlignment = 8;

    struct Field {
        const char* name;
        const char* type;
        size_t count;  // of an array
        bool is_struct = false;
        ptrdiff_t distance = 0;  // of that struct's object from this one, which a copy keeps
        size_t offset = 0;
    };

    template <class T>
    static const char* spelling_of() {
        constexpr const char* kSigned[] = {"int8_t", "int16_t", "int32_t", "int64_t"};
        constexpr const char* kUnsigned[] = {"uint8_t", "uint16_t", "uint32_t", "uint64_t"};
        if (std::is_floating_point_v<T>) return sizeof(T) == sizeof(float) ? "float" : "double";
        return std::is_same_v<T, bool>
                   ? "bool"
                   : (std::is_signed_v<T> ? kSigned : kUnsigned)[__builtin_ctz(sizeof(T))];
    }

    size_t add(Field field, size_t bytes, size_t alignment) {
        field.offset = (bytes_.size() + alignment - 1) / alignment * alignment;
        bytes_.resize(field.offset + bytes);
        alignment_ = std::max(alignment_, alignment);
        return fields_.emplace_back(field).offset;
    }

    void describe() const {
        std::string members;
        for (const Field& field : fields_) {
            if (field.is_struct) inner(field).describe();
            members.append(field.is_struct ? "alignas(8) " : "")
                .append(field.type)
                .append(" ")
                .append(field.name);
            members.append(field.count > 0 ? "[" + std::to_string(field.count) + "]" : "")
                .append(field.is_struct ? "; " : " = {}; ");
        }
        aicsim_operator_registry()->structs.push_back({name_, members});
    }

    [[nodiscard]] char* data() const { return outside_ != nullptr ? outside_ : bytes_.data(); }
    [[nodiscard]] TilingDef& inner(const Field& field) const {
        return *reinterpret_cast<TilingDef*>(const_cast<char*>(reinterpret_cast<const char*>(this)) +
                                             field.distance);
    }

    const char* name_;
    std::vector<Field> fields_;
    mutable std::vector<char> bytes_;
    size_t alignment_ = 1;
    char* outside_ = nullptr;
};

}  // namespace optiling

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define BEGIN_TILING_DATA_DEF(Name)             \
    class Name : public ::optiling::TilingDef { \
    public:                                     \
        Name() : TilingDef(#Name) {}            \
        explicit Name(void* buffer) : Name() { SetDataPtr(buffer); }
#define END_TILING_DATA_DEF \
    }                       \
    ;

#define TILING_DATA_FIELD_DEF(Type, name) \
    void set_##name(Type value) {         \
        *at<Type>(name##_at_) = value;    \
    }                                     \
    Type get_##name() const {             \
        return *at<Type>(name##_at_);     \
    }                                     \
    size_t name##_at_ = add_numbers<Type>(#name, 1, false);
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)        \
    void set_##name(const Type* values) {                   \
        std::copy_n(values, (count), at<Type>(name##_at_)); \
    }                                                       \
    Type* get_##name() const {                              \
        return at<Type>(name##_at_);                        \
    }                                                       \
    size_t name##_at_ = add_numbers<Type>(#name, (count), true);
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
    Type name;                                   \
    size_t name##_at_ = add_struct(#name, name);
// NOLINTEND(bugprone-macro-parentheses)

#define REGISTER_TILING_DATA_CLASS(user, Name) \
    static const bool AICSIM_UNIQUE(aicsim_described_, __COUNTER__) = Name().aicsim_register(#user);
