// What host code can ask about the chip.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace aicsim::ascend_c {
struct ChipFigures {
    uint32_t cube_cores, vector_cores;
    uint64_t ub, l1, l0a, l0b, l0c, bias, scaling, l2;
};
}  // namespace aicsim::ascend_c

// Of the chip that is simulated.
extern "C" const aicsim::ascend_c::ChipFigures* aicsim_chip_figures();

enum class NpuArch : uint32_t {
    DAV_1001 = 1001,
    DAV_2002 = 2002,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3003 = 3003,
    DAV_3004 = 3004,
    DAV_3102 = 3102,
    DAV_3113 = 3113,
    DAV_3505 = 3505,
    DAV_3510 = 3510,
    DAV_5102 = 5102,
    DAV_RESV = 0xFFFF
};

namespace fe {

enum class LocalMemType : int { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

class PlatFormInfos {
public:
    [[nodiscard]] uint32_t GetCoreNum() const { return chip_.vector_cores; }
    [[nodiscard]] uint32_t GetCoreNumByType(const std::string& type) const {
        return type == "AiCore" ? chip_.cube_cores : chip_.vector_cores;
    }
    void GetLocalMemSize(LocalMemType type, uint64_t& bytes) const {
        constexpr uint64_t kHbm = uint64_t{64} << 30U;
        const uint64_t sizes[] = {chip_.l0a, chip_.l0b, chip_.l0c,     chip_.l1,   chip_.l2,
                                  chip_.ub,  kHbm,      chip_.scaling, chip_.bias, 0};
        bytes = sizes[static_cast<int>(type)];
    }
    bool GetPlatformRes(const std::string& /*section*/, const std::string& key, std::string& value) const {
        const std::map<std::string, std::string> known{
            {"Short_SoC_version", "Ascend910B"},
            {"SoC_version", "Ascend910B1"},
            {"NpuArch", "2201"},
            {"cube_freq", "1800"},
            {"ai_core_cnt", std::to_string(chip_.cube_cores)},
            {"cube_core_cnt", std::to_string(chip_.cube_cores)},
            {"vector_core_cnt", std::to_string(chip_.vector_cores)},
            {"core_type_list", "CubeCore,VectorCore"},
            {"ub_size", std::to_string(chip_.ub)},
            {"ubblock_size", "32"},
            {"l2_size", std::to_string(chip_.l2)},
            {"bt_size", std::to_string(chip_.bias)},
            {"Intrinsic_fix_pipe_l0c2out", "f322f16"}};
        const auto found = known.find(key);
        value = found != known.end() ? found->second : "";
        return found != known.end();
    }
    bool GetPlatformResWithLock(const std::string& section, const std::string& key,
                                std::string& value) const {
        return GetPlatformRes(section, key, value);
    }

private:
    aicsim::ascend_c::ChipFigures chip_ = *aicsim_chip_figures();
};

}  // namespace fe

namespace platform_ascendc {

using CoreMemType = fe::LocalMemType;

enum class SocVersion : int {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_55,
    AS31XM1,
    ASCEND031,
    ASCEND035,
    ASCEND310,
    ASCEND610,
    ASCEND610Lite,
    ASCEND910_93,
    BS9SX1A,
    BS9SX2A,
    HI3796CV300CS,
    HI3796CV300ES,
    MC61AM21A,
    MC62,
    SD3403,
    KIRINX90,
    KIRIN9030,
    MC32DM11A,
    ASCEND350,
    MC62CM12A,
    ASCEND910_95 = ASCEND950,
    RESERVED_VERSION = 99999
};

enum class ReservedSize : uint8_t { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// NOLINTBEGIN(readability-convert-member-functions-to-static): users call them on an object
class PlatformAscendC {
public:
    explicit PlatformAscendC(const fe::PlatFormInfos* /*infos*/) {}

    [[nodiscard]] uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
    [[nodiscard]] uint32_t GetCoreNumAic() const { return infos_.GetCoreNumByType("AiCore"); }
    [[nodiscard]] uint32_t GetCoreNumAiv() const { return infos_.GetCoreNum(); }
    [[nodiscard]] uint32_t GetCoreNumVector() const { return 0; }
    [[nodiscard]] uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        if (cubes == 0 || vectors == 0 || cubes > vectors) return slices;
        return (slices + vectors / cubes - 1) / (vectors / cubes);
    }
    [[nodiscard]] uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        return CalcTschBlockDim(slices, cubes, vectors);
    }
    [[nodiscard]] uint32_t GetLibApiWorkSpaceSize() const { return 16U << 20U; }
    [[nodiscard]] uint32_t GetResCubeGroupWorkSpaceSize() const { return 1U << 20U; }
    [[nodiscard]] uint32_t GetResGroupBarrierWorkSpaceSize() const { return 1U << 20U; }
    // The library keeps the top of UB and of L1 for Matmul's messages.
    void GetCoreMemSize(CoreMemType type, uint64_t& bytes) const {
        constexpr uint64_t kForMessages = 256;
        infos_.GetLocalMemSize(type, bytes);
        bytes -= type == CoreMemType::UB   ? kForMessages + reserved_
                 : type == CoreMemType::L1 ? kForMessages
                                           : 0;
    }
    // In bytes a cycle, for one core.
    void GetCoreMemBw(CoreMemType type, uint64_t& rate) const {
        rate = type == CoreMemType::L2 ? 110 : type == CoreMemType::HBM ? 32 : 0;
    }
    void ReserveLocalMemory(ReservedSize size) { reserved_ = uint64_t{8192} << static_cast<unsigned>(size); }
    [[nodiscard]] SocVersion GetSocVersion() const { return SocVersion::ASCEND910B; }
    [[nodiscard]] NpuArch GetCurNpuArch() const { return NpuArch::DAV_2201; }
    [[nodiscard]] uint32_t GetVecRegLen() const { return 256; }

private:
    fe::PlatFormInfos infos_;
    uint64_t reserved_ = 0;
};
// NOLINTEND(readability-convert-member-functions-to-static)

struct PlatformAscendCManager {
    static PlatformAscendC* GetInstance(const char* /*chip*/ = nullptr) {
        static PlatformAscendC platform(nullptr);
        return &platform;
    }
};

}  // namespace platform_ascendc
