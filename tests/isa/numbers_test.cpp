#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "isa/numbers/dispatch.hpp"
#include "isa/numbers/simd.hpp"

namespace aicsim::isa {
namespace {

using Bytes = std::vector<std::byte>;

constexpr std::array kRoundings{Rounding::NearestEven, Rounding::NearestAway, Rounding::Down,
                                Rounding::Up,          Rounding::TowardZero,  Rounding::ToOdd};

// Not a multiple of any vector length.
constexpr size_t kCount = 4099;

// Random bits, moderate values, ties of every narrower format, and the special values.
Bytes samples(Type type, unsigned seed) {
    const std::array specials{
        0.0,     -0.0,    0.5,      -1.5, 2.5,    65504.0,          65520.0,           0x1p31,
        -0x1p31, 0x1p-25, 0x1p-149, 88.7, -103.9, double{INFINITY}, double{-INFINITY}, double{NAN}};
    std::mt19937_64 random(seed);
    Bytes run(kCount * size_of(type));
    for (size_t i = 0; i < kCount; ++i) {
        uint64_t bits = random();
        if (is_float(type) && i % 4 == 1) bits = encode_float(type, static_cast<int32_t>(bits) * 0x1p-25);
        if (is_float(type) && i % 4 == 2) bits = encode_float(type, specials.at(bits % specials.size()));
        if (type == Type::F32 && i % 4 == 3) bits &= ~uint64_t{0} << (12 + random() % 11);
        store_element(type, run.data(), i, bits);
    }
    return run;
}

class EachTarget : public testing::TestWithParam<simd::Target> {
protected:
    void SetUp() override { simd::current_target() = GetParam(); }
    void TearDown() override { simd::current_target() = simd::targets_of_host().back(); }

    template <class Compute>
    void expect_bits_of_baseline(Compute compute) {
        Bytes here(kCount * sizeof(float));
        Bytes baseline(here.size());
        compute(here.data());
        simd::current_target() = simd::Target::Baseline;
        compute(baseline.data());
        SetUp();
        EXPECT_TRUE(here == baseline);
    }
};

TEST_P(EachTarget, ArithmeticGivesTheSameBits) {
    for (const Type type : {Type::F32, Type::F16, Type::BF16, Type::I32, Type::U32, Type::I16, Type::U8}) {
        const Bytes a = samples(type, 1);
        const Bytes b = samples(type, 2);
        for (const Subnormals subnormals : {Subnormals::Keep, Subnormals::Flush}) {
            for (size_t op = 0; op <= index_of(BinaryOp::ShiftRight); ++op) {
                SCOPED_TRACE(testing::Message() << name(type) << ", operation " << op);
                expect_bits_of_baseline([&](std::byte* dst) {
                    combine(static_cast<BinaryOp>(op), type, dst, a.data(), b.data(), kCount, subnormals);
                });
                if (op > index_of(UnaryOp::ReciprocalSqrt)) continue;
                expect_bits_of_baseline([&](std::byte* dst) {
                    transform(static_cast<UnaryOp>(op), type, dst, a.data(), kCount, subnormals);
                });
            }
        }
    }
}

TEST_P(EachTarget, IntegersGiveWhatTheirWidestTypeWould) {
    for (const Type type : {Type::I8, Type::U8, Type::I16, Type::U16, Type::I32, Type::U32}) {
        const Bytes a = samples(type, 4);
        Bytes b = samples(type, 5);
        for (size_t i = 0; i < kCount; i += 2) store_element(type, b.data(), i, i / 2 % 40);
        Bytes results(a.size());
        for (size_t number = 0; number <= index_of(BinaryOp::ShiftRight); ++number) {
            const auto op = static_cast<BinaryOp>(number);
            combine(op, type, results.data(), a.data(), b.data(), kCount);
            for (size_t i = 0; i < kCount; ++i) {
                const auto wide = [&](const Bytes& run) {
                    return convert_value(Type::I64, type, load_element(type, run.data(), i));
                };
                const uint64_t right = op >= BinaryOp::ShiftLeft ? std::min<uint64_t>(wide(b), 63) : wide(b);
                ASSERT_EQ(load_element(type, results.data(), i),
                          convert_value(type, Type::I64, combine_values(op, Type::I64, wide(a), right)))
                    << name(type) << ", operation " << number << ", element " << i;
            }
        }
    }
}

TEST_P(EachTarget, FloatsRelateAsInCpp) {
    using enum simd::Relation;
    std::vector<float> a(kCount);
    std::vector<float> b(kCount);
    widen(Type::F32, samples(Type::F32, 6).data(), a.data(), kCount);
    widen(Type::F32, samples(Type::F32, 7).data(), b.data(), kCount);
    std::vector<simd::Relation> relations(kCount);
    simd::relate_floats(relations.data(), a.data(), b.data(), kCount);
    for (size_t i = 0; i < kCount; ++i)
        ASSERT_EQ(relations[i], a[i] < b[i]    ? Less
                                : a[i] > b[i]  ? Greater
                                : a[i] == b[i] ? Equal
                                               : Unordered)
            << i;
}

TEST_P(EachTarget, StreamingCopiesMoveJustTheirBytes) {
    const Bytes source = samples(Type::U8, 8);
    for (const auto copy : {simd::copy_from_afar, simd::copy_past_cache}) {
        for (size_t offset = 0; offset < 70; offset += 3) {
            const size_t bytes = offset * offset % 3000;
            Bytes copied(kCount);
            Bytes expected(kCount);
            copy(&copied[offset], &source[1], bytes);
            std::copy_n(&source[1], bytes, &expected[offset]);
            ASSERT_TRUE(copied == expected) << bytes << " bytes at " << offset;
        }
    }
}

void expect_run_like_values(Type to, Type from, const Bytes& src, Rounding rounding, Overflow overflow) {
    Bytes dst(kCount * size_of(to));
    convert_run(to, dst.data(), from, src.data(), kCount, rounding, overflow);
    for (size_t i = 0; i < kCount; ++i) {
        const uint64_t bits = load_element(from, src.data(), i);
        ASSERT_EQ(load_element(to, dst.data(), i), convert_value(to, from, bits, rounding, overflow))
            << name(from) << " " << std::hex << bits << " to " << name(to) << ", rounding "
            << index_of(rounding) << ", overflow " << index_of(overflow);
    }
}

TEST_P(EachTarget, RunsConvertLikeSingleValues) {
    constexpr std::array kTypes{Type::F32, Type::F16, Type::BF16, Type::I8,
                                Type::U8,  Type::I16, Type::U16,  Type::I32};
    for (const Type from : kTypes) {
        const Bytes src = samples(from, 3);
        for (const Type to : kTypes) {
            for (const Rounding rounding : kRoundings) {
                expect_run_like_values(to, from, src, rounding, Overflow::Natural);
                expect_run_like_values(to, from, src, rounding, Overflow::Saturate);
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Simd, EachTarget, testing::ValuesIn(simd::targets_of_host()));

void expect_within_one_step(UnaryOp op, double (*reference)(double)) {
    for (uint64_t pattern = 0; pattern <= UINT32_MAX; pattern += 8191) {
        const auto x = std::bit_cast<float>(static_cast<uint32_t>(pattern));
        float got = 0;
        transform(op, Type::F32, reinterpret_cast<std::byte*>(&got), reinterpret_cast<const std::byte*>(&x),
                  1);
        const auto wanted = static_cast<float>(reference(x));
        ASSERT_TRUE(std::isnan(wanted) ? std::isnan(got)
                                       : got == wanted || std::nextafter(got, wanted) == wanted)
            << x << " gives " << got;
    }
}

TEST(Numbers, ExpAndLogAreWithinOneStepOfTheNearestFloat) {
    expect_within_one_step(UnaryOp::Exp, [](double x) { return std::exp(x); });
    expect_within_one_step(UnaryOp::Log, [](double x) { return std::log(x); });
}

TEST(Numbers, EveryCodeOfTheSmallFormatsSurvivesEveryRounding) {
    for (const Type type : {Type::F16, Type::BF16, Type::F8E4M3, Type::F8E5M2, Type::F8E8M0, Type::HiF8,
                            Type::PackedF4E2M1, Type::PackedF4E1M2}) {
        for (uint64_t code = 0; code < uint64_t{1} << bits_of(type); ++code) {
            const double value = decode_float(type, code);
            if (std::isnan(value)) continue;
            for (const Rounding rounding : kRoundings)
                ASSERT_EQ(encode_float(type, value, rounding), code) << name(type);
        }
    }
}

TEST(Numbers, SmallFormatsHaveTheirPublishedRanges) {
    struct Range {
        Type type;
        double smallest, largest;
    };
    for (const auto& [type, smallest, largest] :
         {Range{Type::F8E4M3, 0x1p-9, 448}, Range{Type::F8E5M2, 0x1p-16, 57344},
          Range{Type::HiF8, 0x1p-22, 32768}, Range{Type::PackedF4E2M1, 0.5, 6},
          Range{Type::PackedF4E1M2, 0.25, 1.75}}) {
        EXPECT_EQ(decode_float(type, 1), smallest) << name(type);
        EXPECT_EQ(decode_float(type, encode_float(type, 1e30, Rounding::NearestEven, Overflow::Saturate)),
                  largest)
            << name(type);
    }
    EXPECT_TRUE(std::isnan(decode_float(Type::F8E4M3, encode_float(Type::F8E4M3, 465))));
    EXPECT_EQ(decode_float(Type::F8E8M0, 127), 1);
}

TEST(Numbers, EachRoundingPicksItsNeighbour) {
    // Halves are 2 apart here.
    const auto rounded = [](double value) {
        std::vector<double> results;
        results.reserve(kRoundings.size());
        for (const Rounding rounding : kRoundings)
            results.push_back(decode_float(Type::F16, encode_float(Type::F16, value, rounding)));
        return results;
    };
    EXPECT_EQ(rounded(2049), (std::vector<double>{2048, 2050, 2048, 2050, 2048, 2050}));
    EXPECT_EQ(rounded(-2051), (std::vector<double>{-2052, -2052, -2052, -2050, -2050, -2050}));
    EXPECT_EQ(rounded(1e9), (std::vector<double>{INFINITY, INFINITY, 65504, INFINITY, 65504, 65504}));
}

TEST(Numbers, AWideIntegerIsRoundedOnce) {
    const uint64_t just_over_a_tie = (uint64_t{1} << 60) + (uint64_t{1} << 36) + 1;
    EXPECT_EQ(decode_float(Type::F32, convert_value(Type::F32, Type::I64, just_over_a_tie)), 0x1p60 + 0x1p37);
}

}  // namespace
}  // namespace aicsim::isa
