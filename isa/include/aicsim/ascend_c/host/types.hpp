// The graph engine's types, and the shapes and tensors of its runtime.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "aicsim/ascend_c/type_codes.hpp"

namespace ge {

using graphStatus = uint32_t;
using Status = uint32_t;
using char_t = char;
using float32_t = float;
using float64_t = double;

inline constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF, GRAPH_PARAM_INVALID = 50331649,
                             GRAPH_PARAM_OUT_OF_RANGE = 50331652;
inline constexpr Status SUCCESS = 0, FAILED = 0xFFFFFFFF;
inline constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;
// GetSizeByDataType gives a size in bits as this much more.
inline constexpr int kDataTypeSizeBitOffset = 1000;

#define AICSIM_TYPE_CODE(name, code, bits) DT##name = (code),
#define AICSIM_FORMAT_CODE(name, code) FORMAT##name = (code),
enum DataType : int { AICSIM_DATA_TYPES(AICSIM_TYPE_CODE) };
enum Format : int { AICSIM_FORMATS(AICSIM_FORMAT_CODE) };
#undef AICSIM_TYPE_CODE
#undef AICSIM_FORMAT_CODE

struct Code {
    int number;
    const char* name;
    int bits;
};

#define AICSIM_TYPE_CODE(name, code, bits) {code, "DT" #name, bits},
#define AICSIM_FORMAT_CODE(name, code) {code, &#name[1], 0},
inline constexpr Code kDataTypes[] = {AICSIM_DATA_TYPES(AICSIM_TYPE_CODE)};
inline constexpr Code kFormats[] = {AICSIM_FORMATS(AICSIM_FORMAT_CODE)};
#undef AICSIM_TYPE_CODE
#undef AICSIM_FORMAT_CODE

template <size_t kCount>
constexpr Code code_among(const Code (&codes)[kCount], int number) {
    for (const Code& code : codes) {
        if (code.number == number) return code;
    }
    return {number, "UNDEFINED", 0};
}

inline int GetSizeByDataType(DataType type) {
    const int bits = code_among(kDataTypes, type).bits;
    return bits == 0 ? -1 : bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}
inline int64_t GetSizeInBytes(int64_t elements, DataType type) {
    return (elements * code_among(kDataTypes, type).bits + 7) / 8;
}
inline int32_t GetPrimaryFormat(int32_t format) {
    return format & 0xff;
}
inline const char* GetFormatName(Format format) {
    return code_among(kFormats, format).name;
}

class AscendString {
public:
    AscendString(const char* text = "") : text_(text) {}
    [[nodiscard]] const char* GetString() const { return text_.c_str(); }
    bool operator==(const AscendString& other) const { return text_ == other.text_; }

private:
    std::string text_;
};

struct TypeUtils {
    static std::string DataTypeToSerialString(DataType type) { return code_among(kDataTypes, type).name; }
    static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
    static AscendString DataTypeToAscendString(DataType type) { return code_among(kDataTypes, type).name; }
    static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
    static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
        bytes = static_cast<uint32_t>(GetSizeByDataType(type));
        return GetSizeByDataType(type) > 0;
    }
};

class Shape {
public:
    Shape() = default;
    explicit Shape(std::vector<int64_t> dims) : dims_(std::move(dims)) {}
    [[nodiscard]] size_t GetDimNum() const { return dims_.size(); }
    [[nodiscard]] int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
    [[nodiscard]] std::vector<int64_t> GetDims() const { return dims_; }
    graphStatus SetDim(size_t axis, int64_t value) { return dims_.at(axis) = value, GRAPH_SUCCESS; }
    [[nodiscard]] int64_t GetShapeSize() const {
        int64_t elements = dims_.empty() ? 0 : 1;
        for (const int64_t dim : dims_) elements *= dim;
        return elements;
    }

private:
    std::vector<int64_t> dims_;
};

// Only the graph's own checks use it, and nothing calls those here.
class Operator;

}  // namespace ge

// Host code that reads an axis which a shape lacks is not meant for that shape.
extern "C" void aicsim_note_missing_axis();

namespace gert {

class Shape {
public:
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() = default;
    Shape(std::initializer_list<int64_t> dims) {
        for (const int64_t dim : dims) AppendDim(dim);
    }

    [[nodiscard]] size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = rank; }
    [[nodiscard]] int64_t GetDim(size_t axis) const {
        if (axis >= rank_) aicsim_note_missing_axis();
        return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue;
    }
    void SetDim(size_t axis, int64_t value) {
        if (axis >= kMaxDimNum) return;
        dims_[axis] = value;
        rank_ = axis < rank_ ? rank_ : axis + 1;
    }
    Shape& AppendDim(int64_t value) { return SetDim(rank_, value), *this; }
    [[nodiscard]] bool IsScalar() const { return rank_ == 0; }
    void SetScalar() { rank_ = 0; }
    [[nodiscard]] int64_t GetShapeSize() const {
        int64_t elements = 1;
        for (size_t axis = 0; axis < rank_; ++axis) {
            if (__builtin_mul_overflow(elements, GetDim(axis), &elements)) return kInvalidDimValue;
        }
        return elements;
    }
    const int64_t& operator[](size_t axis) const { return dims_[axis]; }
    int64_t& operator[](size_t axis) { return dims_[axis]; }
    bool operator==(const Shape& other) const {
        for (size_t axis = 0; axis < rank_; ++axis) {
            if (dims_[axis] != other.dims_[axis]) return false;
        }
        return rank_ == other.rank_;
    }
    bool operator!=(const Shape& other) const { return !(*this == other); }

private:
    size_t rank_ = 0;
    int64_t dims_[kMaxDimNum] = {};
};

class StorageShape {
public:
    StorageShape() = default;
    StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
        : origin_(origin), storage_(storage) {}
    [[nodiscard]] const Shape& GetOriginShape() const { return origin_; }
    [[nodiscard]] const Shape& GetStorageShape() const { return storage_; }
    [[nodiscard]] const Shape& GetShape() const { return origin_; }
    Shape& MutableOriginShape() { return origin_; }
    Shape& MutableStorageShape() { return storage_; }
    bool operator==(const StorageShape& other) const {
        return origin_ == other.origin_ && storage_ == other.storage_;
    }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape origin_, storage_;
};

struct CompileTimeTensorDesc {
    ge::DataType type = ge::DT_FLOAT;
    ge::Format format = ge::FORMAT_ND;

    [[nodiscard]] ge::DataType GetDataType() const { return type; }
    [[nodiscard]] ge::Format GetStorageFormat() const { return format; }
    [[nodiscard]] ge::Format GetOriginFormat() const {
        return format == ge::FORMAT_FRACTAL_NZ ? ge::FORMAT_ND : format;
    }
    [[nodiscard]] const CompileTimeTensorDesc& GetFormat() const { return *this; }
};

struct Tensor : CompileTimeTensorDesc {
    StorageShape shape;
    bool is_present = true;
    const void* values = nullptr;

    [[nodiscard]] const StorageShape& GetShape() const { return shape; }
    [[nodiscard]] const Shape& GetStorageShape() const { return shape.GetStorageShape(); }
    [[nodiscard]] const Shape& GetOriginShape() const { return shape.GetOriginShape(); }
    [[nodiscard]] int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    [[nodiscard]] size_t GetSize() const {
        return static_cast<size_t>(ge::GetSizeInBytes(GetShapeSize(), type));
    }
    [[nodiscard]] const void* GetAddr() const { return values; }
    template <class T>
    [[nodiscard]] const T* GetData() const {
        return static_cast<const T*>(GetAddr());
    }
};

template <class T>
struct Range {
    T* min = nullptr;
    T* max = nullptr;

    [[nodiscard]] T* GetMin() const { return min; }
    [[nodiscard]] T* GetMax() const { return max; }
    void SetMin(T* value) { min = value; }
    void SetMax(T* value) { max = value; }
};

}  // namespace gert
