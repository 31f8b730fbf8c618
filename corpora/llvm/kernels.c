// Short loops whose trip counts are given at run time. Pointers without `restrict` may overlap.
#include <stddef.h>
#include <stdint.h>

struct range { int32_t low, high; };

void blend(float *restrict out, const float *restrict a, const float *restrict b, float t, long n) {
  for (long i = 0; i < n; i++) out[i] = a[i] + t * (b[i] - a[i]);
}

void mask_words(uint64_t *out, const uint64_t *in, uint64_t mask, size_t n) {
  for (size_t i = 0; i < n; i++) out[i] = in[i] & mask;
}

void accumulate(double *total, const double *part, int n) {
  for (int i = 0; i < n; i++) total[i] += part[i];
}

void halve_backwards(int32_t *a, int n) {
  while (n > 0) a[--n] >>= 1;
}

void every_third(uint32_t *restrict out, const uint32_t *restrict in, size_t n) {
  for (size_t i = 0; i < n; i++) out[i] = in[3 * i + 1];
}

void clamp_each(int32_t *a, int32_t low, int32_t high, int n) {
  for (int i = 0; i < n; i++) a[i] = a[i] < low ? low : a[i] > high ? high : a[i];
}

void zero_the_odd(int64_t *a, long n) {
  for (long i = 0; i < n; i++)
    if (a[i] & 1) a[i] = 0;
}

uint64_t sum_of_halves(const uint32_t *a, size_t n) {
  uint64_t sum = 0;
  for (size_t i = 0; i < n; i++) sum += a[i] / 2;
  return sum;
}

uint32_t common_bits(const uint32_t *a, int n) {
  uint32_t bits = ~0U;
  for (int i = 0; i < n; i++) bits &= a[i];
  return bits;
}

uint32_t greatest(const uint32_t *a, unsigned n) {
  uint32_t best = 0;
  for (unsigned i = 0; i < n; i++) best = a[i] > best ? a[i] : best;
  return best;
}

size_t count_equal(const int64_t *a, const int64_t *b, size_t n) {
  size_t count = 0;
  for (size_t i = 0; i < n; i++) count += a[i] == b[i];
  return count;
}

double horner(const double *coefficient, double x, int n) {
  double value = 0;
  for (int i = n - 1; i >= 0; i--) value = value * x + coefficient[i];
  return value;
}

void pair_sums(int64_t *restrict out, const int64_t *restrict in, long n) {
  int64_t last = 0;
  for (long i = 0; i < n; i++) {
    out[i] = in[i] + last;
    last = in[i];
  }
}

void widths(int32_t *restrict out, const struct range *restrict in, int n) {
  for (int i = 0; i < n; i++) out[i] = in[i].high - in[i].low;
}

void permute(int32_t *restrict out, const int32_t *restrict in, const uint8_t *restrict to, int n) {
  for (int i = 0; i < n; i++) out[to[i]] = in[i];
}

long first_difference(const int16_t *a, const int16_t *b, long n) {
  long i = 0;
  while (i < n && a[i] == b[i]) i++;
  return i;
}

void fill_with_ones(uint16_t *a, size_t n) {
  for (size_t i = 0; i < n; i++) a[i] = UINT16_MAX;
}

void move_row(int32_t *restrict to, const int32_t *restrict from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
}

void add_to_rows(int32_t *restrict grid, const int32_t *restrict row, long height) {
  for (long y = 0; y < height; y++)
    for (int x = 0; x < 12; x++) grid[y * 12 + x] += row[x];
}

void squares(uint32_t *out, size_t n) {
  for (size_t i = 0; i < n; i++) out[i] = (uint32_t)(i * i);
}
