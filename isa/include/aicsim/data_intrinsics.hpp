// The intrinsics that move and compute data. Their lowerings check and narrow the operands.
#pragma once

#include "aicsim/control_intrinsics.hpp"
#include "aicsim/intrinsic_names.hpp"

#define AICSIM_DECLARE(name)                          \
    template <class... Operands>                      \
    AICSIM_UNTRACED void name(Operands... operands) { \
        aicsim::call(#name, {operands...});           \
    }

// clang-format off

// Copies and fills.
AICSIM_DECLARE(copy_gm_to_ubuf) AICSIM_DECLARE(copy_gm_to_ubuf_align_b8)
AICSIM_DECLARE(copy_gm_to_ubuf_align_b16) AICSIM_DECLARE(copy_gm_to_ubuf_align_b32)
AICSIM_DECLARE(copy_gm_to_ubuf_align_v2) AICSIM_DECLARE(copy_ubuf_to_gm)
AICSIM_DECLARE(copy_ubuf_to_gm_align_b8) AICSIM_DECLARE(copy_ubuf_to_gm_align_b16)
AICSIM_DECLARE(copy_ubuf_to_gm_align_b32) AICSIM_DECLARE(copy_ubuf_to_gm_align_v2)
AICSIM_DECLARE(copy_ubuf_to_ubuf) AICSIM_DECLARE(copy_ubuf_to_cbuf) AICSIM_DECLARE(copy_gm_to_cbuf)
AICSIM_DECLARE(copy_gm_to_cbuf_align_v2) AICSIM_DECLARE(copy_gm_to_cbuf_multi_nd2nz_b8)
AICSIM_DECLARE(copy_gm_to_cbuf_multi_nd2nz_b16) AICSIM_DECLARE(copy_gm_to_cbuf_multi_nd2nz_b32s)
AICSIM_DECLARE(copy_cbuf_to_gm) AICSIM_DECLARE(copy_cbuf_to_ubuf) AICSIM_DECLARE(copy_cbuf_to_bt)
AICSIM_DECLARE(copy_cbuf_to_fbuf) AICSIM_DECLARE(create_cbuf_matrix) AICSIM_DECLARE(create_cbuf_matrix_bf16)
AICSIM_DECLARE(set_mov_pad_val)

// The cube.
AICSIM_DECLARE(load_cbuf_to_ca) AICSIM_DECLARE(load_cbuf_to_cb) AICSIM_DECLARE(load_cbuf_to_ca_transpose)
AICSIM_DECLARE(load_cbuf_to_cb_transpose) AICSIM_DECLARE(load_cbuf_to_ca_mx)
AICSIM_DECLARE(load_cbuf_to_cb_mx) AICSIM_DECLARE(img2colv2_cbuf_to_ca) AICSIM_DECLARE(img2colv2_cbuf_to_cb)
AICSIM_DECLARE(set_fmatrix) AICSIM_DECLARE(set_fmatrix_b) AICSIM_DECLARE(set_l3d_rpt)
AICSIM_DECLARE(set_padding) AICSIM_DECLARE(mad) AICSIM_DECLARE(mad_mx) AICSIM_DECLARE(copy_matrix_cc_to_gm)
AICSIM_DECLARE(copy_matrix_cc_to_cbuf) AICSIM_DECLARE(set_nd_para) AICSIM_DECLARE(set_quant_pre)
AICSIM_DECLARE(set_fpc)

// The vector unit of a2a3.
AICSIM_DECLARE(vector_dup) AICSIM_DECLARE(vcopy) AICSIM_DECLARE(vabs) AICSIM_DECLARE(vrelu)
AICSIM_DECLARE(vnot) AICSIM_DECLARE(vexp) AICSIM_DECLARE(vln) AICSIM_DECLARE(vsqrt) AICSIM_DECLARE(vrsqrt)
AICSIM_DECLARE(vrec) AICSIM_DECLARE(vadd) AICSIM_DECLARE(vsub) AICSIM_DECLARE(vmul) AICSIM_DECLARE(vdiv)
AICSIM_DECLARE(vmax) AICSIM_DECLARE(vmin) AICSIM_DECLARE(vand) AICSIM_DECLARE(vor) AICSIM_DECLARE(vaddrelu)
AICSIM_DECLARE(vsubrelu) AICSIM_DECLARE(vmla) AICSIM_DECLARE(vmadd) AICSIM_DECLARE(vmaddrelu)
AICSIM_DECLARE(vadds) AICSIM_DECLARE(vmuls) AICSIM_DECLARE(vmaxs) AICSIM_DECLARE(vmins) AICSIM_DECLARE(vlrelu)
AICSIM_DECLARE(vshl) AICSIM_DECLARE(vshr) AICSIM_DECLARE(vaxpy) AICSIM_DECLARE(vconv_deq)
AICSIM_DECLARE(set_deqscale) AICSIM_DECLARE(vaddreluconv_f322f16) AICSIM_DECLARE(vaddreluconv_f162s8)
AICSIM_DECLARE(vaddreluconv_s162s8) AICSIM_DECLARE(vsubreluconv_f322f16) AICSIM_DECLARE(vsubreluconv_f162s8)
AICSIM_DECLARE(vsubreluconv_s162s8) AICSIM_DECLARE(vsel) AICSIM_DECLARE(set_cmpmask)
AICSIM_DECLARE(get_cmpmask) AICSIM_DECLARE(vcadd) AICSIM_DECLARE(vcmax) AICSIM_DECLARE(vcmin)
AICSIM_DECLARE(vcgadd) AICSIM_DECLARE(vcgmax) AICSIM_DECLARE(vcgmin) AICSIM_DECLARE(vcpadd)
AICSIM_DECLARE(vbrcb) AICSIM_DECLARE(vgather) AICSIM_DECLARE(vgatherb) AICSIM_DECLARE(vreducev2)
AICSIM_DECLARE(vtranspose) AICSIM_DECLARE(set_va_reg_sb) AICSIM_DECLARE(scatter_vnchwconv_b8)
AICSIM_DECLARE(scatter_vnchwconv_b16) AICSIM_DECLARE(scatter_vnchwconv_b32) AICSIM_DECLARE(vbitsort)
AICSIM_DECLARE(vmrgsort4) AICSIM_DECLARE(vmulconv_f162s8) AICSIM_DECLARE(vmulconv_f162u8)
AICSIM_CONVERSIONS(AICSIM_DECLARE)
AICSIM_RELATIONS(AICSIM_DECLARE, vcmp_)
AICSIM_RELATIONS(AICSIM_DECLARE, vcmpv_)
AICSIM_RELATIONS(AICSIM_DECLARE, vcmpvs_)
AICSIM_NULLARY_INTRINSIC(int64_t, get_rsvd_cnt)
AICSIM_NULLARY_INTRINSIC(int64_t, get_vms4_sr)

AICSIM_DECLARE(create_ca_matrix) AICSIM_DECLARE(create_cb_matrix) AICSIM_DECLARE(load_gm_to_ca)
AICSIM_DECLARE(load_gm_to_cb) AICSIM_DECLARE(load_gm_to_cbuf) AICSIM_DECLARE(load_cbuf_to_ca_s4)
AICSIM_DECLARE(load_cbuf_to_cb_s4) AICSIM_DECLARE(vconv_deqs162b8h) AICSIM_DECLARE(vconv_deqs162b8l)
AICSIM_DECLARE(vconv_vdeqs162b8h) AICSIM_DECLARE(vconv_vdeqs162b8l)
AICSIM_DECLARE(load_cbuf_to_cb_sp) AICSIM_DECLARE(load_cbuf_to_cb_transpose_s4) AICSIM_DECLARE(mad_s4)
AICSIM_DECLARE(mad_sp)
AICSIM_NULLARY_INTRINSIC(int64_t, get_acc_val)

// These have no lowering, so a run that reaches one ends there as incomplete.
AICSIM_DECLARE(copy_matrix_cbuf_to_cc) AICSIM_DECLARE(img2colv2_cbuf_to_ub)
AICSIM_DECLARE(set_lrelu_alpha) AICSIM_DECLARE(vreduce) AICSIM_DECLARE(vaddreluconv_vdeqs162b8)

// clang-format on

#undef AICSIM_DECLARE
