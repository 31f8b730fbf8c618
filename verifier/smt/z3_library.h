#pragma once

#include <z3.h>

/// LLVM loads an older Z3 with the same names, and in a program that has its own LLVM the dynamic
/// linker would pick that. So here each name is a pointer into our own Z3, which hides the
/// function.
namespace plumb::internal {

// clang-format off
#define PLUMB_Z3_FUNCTIONS(X) \
  X(ast_vector_dec_ref) X(ast_vector_get) X(ast_vector_inc_ref) X(ast_vector_size) \
  X(benchmark_to_smtlib_string) X(del_config) X(del_context) X(get_bool_value) \
  X(get_bv_sort_size) X(get_error_code) X(get_error_msg) X(get_full_version) \
  X(get_numeral_int64) X(get_numeral_uint64) X(get_sort) X(get_sort_kind) X(mk_add) X(mk_and) \
  X(mk_app) X(mk_bool_sort) X(mk_bv2int) X(mk_bv_sort) X(mk_bvadd) X(mk_bvand) X(mk_bvashr) \
  X(mk_bvlshr) X(mk_bvmul) X(mk_bvneg) X(mk_bvnot) X(mk_bvor) X(mk_bvsge) X(mk_bvshl) \
  X(mk_bvsle) X(mk_bvslt) X(mk_bvsub) X(mk_bvudiv) X(mk_bvurem) X(mk_bvxor) X(mk_config) \
  X(mk_context) X(mk_div) X(mk_eq) X(mk_extract) X(mk_false) X(mk_fpa_abs) X(mk_fpa_add) \
  X(mk_fpa_div) X(mk_fpa_eq) X(mk_fpa_fma) X(mk_fpa_geq) X(mk_fpa_is_nan) X(mk_fpa_leq) \
  X(mk_fpa_lt) X(mk_fpa_mul) X(mk_fpa_neg) X(mk_fpa_rne) X(mk_fpa_round_to_integral) \
  X(mk_fpa_rtn) X(mk_fpa_rtp) X(mk_fpa_rtz) X(mk_fpa_sort) X(mk_fpa_sqrt) X(mk_fpa_sub) \
  X(mk_fpa_to_fp_bv) X(mk_fpa_to_fp_float) X(mk_fpa_to_fp_signed) X(mk_fpa_to_ieee_bv) \
  X(mk_fpa_to_sbv) X(mk_fpa_to_ubv) X(mk_func_decl) X(mk_ge) X(mk_int2bv) X(mk_int64) \
  X(mk_int_sort) X(mk_ite) X(mk_le) X(mk_mod) X(mk_mul) X(mk_not) X(mk_numeral) X(mk_params) \
  X(mk_sign_ext) X(mk_simple_solver) X(mk_solver) X(mk_string_symbol) X(mk_true) \
  X(mk_unsigned_int64) X(mk_zero_ext) X(model_dec_ref) X(model_eval) X(model_inc_ref) \
  X(params_dec_ref) X(params_inc_ref) X(params_set_bool) X(params_set_uint) X(set_error_handler) \
  X(solver_assert) X(solver_check) X(solver_dec_ref) X(solver_get_assertions) \
  X(solver_get_model) X(solver_inc_ref) X(solver_pop) X(solver_push) X(solver_set_params)
// clang-format on

#define PLUMB_Z3_POINTER(name) inline decltype(&::Z3_##name) Z3_##name = nullptr;
PLUMB_Z3_FUNCTIONS(PLUMB_Z3_POINTER)
#undef PLUMB_Z3_POINTER

/// Sets the pointers, the first time. Throws std::runtime_error.
void loadZ3();

} // namespace plumb::internal
